import { DEFAULT_SPACE, type Pose, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import type { SpaceRecord } from '@kiwano/rpc/messages';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { ProxyFeature, SpaceRequest, Travel } from '../feature.ts';
import type { Player } from './player.ts';
import type { Players } from './players.ts';
import { forbidden } from './requester.ts';
import type { Teleports } from './teleports.ts';

interface Parts {
  players: Players;
  teleports: Teleports;
  features: readonly ProxyFeature[];
}

export const NOT_YOUR_SPACE: Refusal = forbidden('your token does not allow this space');
const NO_SPACES: Refusal = { code: 'bad_message', message: 'this server is built without spaces' };
const TELEPORTED: Refusal = forbidden('the server has taken you to another space meanwhile');

export const isRefusal = (answer: SpaceRecord | Refusal | undefined): answer is Refusal => !!answer && 'code' in answer;

/** Past the queue, which drops what comes for a slow reader: only this tells it which space its next view is of. */
function acknowledge({ session: { delivery } }: Player, ref: Ref | undefined): undefined {
  delivery?.flush();
  if (ref !== undefined) delivery?.outlet.write(replyRecord({ type: 'ack', ref }));
}

/** Takes avatars from one space to another. One avatar's travels go one after the other. */
export class Travels {
  readonly #parts: Parts;
  readonly #last = new WeakMap<Player, Promise<unknown>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** A space's record with a place in it for this id, or why there is none. Undefined is `default` as the flags have it. */
  async open(request: SpaceRequest): Promise<SpaceRecord | Refusal | undefined> {
    const keeper = this.#parts.features.find(({ openSpace }) => openSpace);
    if (keeper) return keeper.openSpace?.(request);
    return request.space === DEFAULT_SPACE ? undefined : NO_SPACES;
  }

  /** As its client asks, in a `travel` to another space. `ref` is acknowledged ahead of the new view. */
  async request(player: Player, { space, ref, ...rest }: Travel): Promise<Refusal | undefined> {
    const { x, y, z, heading } = rest;
    const pose = { x, y, z, heading };
    const from = player.space;
    // Ahead of its turn, since a feature may answer with a teleport, and wait for that.
    for (const feature of this.#parts.features) {
      const refusal = feature.vetTravel && (await feature.vetTravel(player, space, pose));
      if (refusal) return refusal;
    }
    return this.#inTurn(player, async () => {
      if (player.space !== from) return TELEPORTED;
      const refusal = await this.#go(player, space, pose, player.limiter);
      if (refusal) return refusal;
      player.teleport = undefined;
      return acknowledge(player, ref);
    });
  }

  /** As the server says, into any space, its own too. It resolves when a resume on any proxy would go by the new place. */
  teleport(player: Player, space: string, pose: Pose): Promise<Refusal | undefined> {
    const { players, teleports } = this.#parts;
    return this.#inTurn(player, async () => {
      const refusal = await this.#go(player, space, pose, undefined);
      if (refusal) return refusal;
      teleports.tell(player, pose, space);
      await players.save(player);
      return undefined;
    });
  }

  /** A `travel` within the player's own space. The view starts again, as after any other. */
  restart(player: Player, { ref, ...pose }: Travel): Promise<Refusal | undefined> {
    const { session } = player;
    return this.#inTurn(player, async () => {
      if (session.leaving) return undefined;
      if (player.space !== pose.space) return TELEPORTED;
      session.travel(session.space ?? { name: DEFAULT_SPACE, revision: 0 }, pose);
      this.#parts.players.noteMove(player);
      return acknowledge(player, ref);
    });
  }

  isUnderWay(player: Player): boolean {
    return this.#last.has(player);
  }

  #inTurn<Result>(player: Player, step: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(player) ?? Promise.resolve()).then(step);
    this.#last.set(player, result);
    return result.finally(() => this.#last.get(player) === result && this.#last.delete(player));
  }

  async #go(player: Player, name: string, pose: Pose, limiter: RateLimiter | undefined): Promise<Refusal | undefined> {
    const { players, features } = this.#parts;
    const { session, id } = player;
    const opened = await this.open({ space: name, id, limiter });
    if (isRefusal(opened)) return opened;
    const space = opened ?? { name, revision: 0 };
    // The registry hears first, or a resume could take a client back to a space that it has seen itself leave.
    player.destination = { space, pose };
    await players.save(player);
    await session.backlogSent();
    player.destination = undefined;
    if (session.leaving) return { code: 'not_joined', message: 'the avatar has left' };
    const from = player.space;
    player.travelPose = pose;
    player.speedLimit?.placeAt(pose);
    session.travel(space, pose);
    players.noteMove(player);
    if (from !== name) for (const feature of features) feature.traveled?.(player, from);
    return undefined;
  }
}
