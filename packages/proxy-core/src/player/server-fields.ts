import { encodeJson, type Fields, type Point, type Refusal } from '@kiwano/protocol';
import type { Traits } from '@kiwano/rpc/messages';
import type { Clock, Settings } from '@kiwano/runtime/pure';
import type { ProxyFeature } from '../feature.ts';
import type { OwnNews } from './own-news.ts';
import type { Player } from './player.ts';
import type { Players } from './players.ts';
import { SpeedLimit, type SpeedState } from './speed-limit.ts';

/** The fields that decide who is hidden from whom. */
const FILTERS = ['blocked', 'visibleTo', 'groups'] as const;

interface Parts {
  settings: Pick<Settings, 'geometry' | 'maxSpeed'>;
  clock: Clock;
  players: Players;
  ownNews: OwnNews;
  features: readonly ProxyFeature[];
}

/** Sets what only the server may set of an avatar. The proxy holds it, and the host and the registry have copies. */
export class ServerFields {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Undefined at once unless some feature has to ask, as for a place among the performers. */
  vet(who: { id: string }, change: Fields): Promise<Refusal | undefined> | undefined {
    const asked = this.#parts.features.flatMap((feature) => feature.vetFields?.(who, change) ?? []);
    return asked.length > 0 ? Promise.all(asked).then((refusals) => refusals.find(Boolean)) : undefined;
  }

  /**
   * Vets, sets and saves. Without a refusal, the change now outlasts the loss of this proxy, and nothing is still on
   * its way to the client that a new filter hides.
   */
  async change(player: Player, change: Fields): Promise<Refusal | undefined> {
    const vetting = this.vet(player, change);
    const refusal = vetting && (await vetting);
    if (refusal) return refusal;
    this.set(player, change);
    const { session } = player;
    const filters = FILTERS.some((name) => change[name] !== undefined);
    const [saved] = await Promise.all([this.#parts.players.save(player), filters && session.traitsConfirmed()]);
    if (filters) session.delivery?.flush();
    if (filters && session.member) await session.member.mailSent();
    return saved ? undefined : NOT_SAVED;
  }

  /** Takes effect at once. The change has passed `checkFields` and `vet`, and the caller has no more use for it. */
  set(player: Player, change: Fields): void {
    const { ownNews, features } = this.#parts;
    const before = { ...player.fields, groups: [...player.groups] };
    const given: Fields = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
    if (given.groups) given.groups = [...new Set(given.groups)];
    if (player.session.leaving) return;
    player.fields = { ...player.fields, ...given };
    if ('trusted' in given || 'background' in given) player.session.setTraits(traitsOf(player.fields));
    if ('maxSpeed' in given)
      player.speedLimit = this.speedLimitFor(player.fields, player.speedLimit?.state ?? player.pose);
    for (const part of ['trusted', 'private'] as const) if (part in given) ownNews.add(player, part);
    if (given.controlled) ownNews.add(player, 'pose');
    for (const feature of features) feature.fieldsChanged?.(player, given, before);
  }

  speedLimitFor(fields: Fields, start: Point | SpeedState): SpeedLimit | undefined {
    const { settings, clock } = this.#parts;
    const maxSpeed = fields.maxSpeed ?? settings.maxSpeed;
    return maxSpeed === undefined ? undefined : new SpeedLimit(maxSpeed, settings.geometry, clock, start);
  }
}

export const NOT_SAVED: Refusal = {
  code: 'unavailable',
  message: 'the change holds for now, but the registry has not stored it',
};

export function traitsOf({ trusted, background }: Fields): Traits {
  return {
    trusted: trusted === undefined || trusted === null ? undefined : encodeJson(trusted),
    background: background || undefined,
  };
}
