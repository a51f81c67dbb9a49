import { memberFor } from '@kiwano/geometry';
import {
  checkFields,
  DEFAULT_SPACE,
  encodeJson,
  type Fields,
  type Refusal,
  replyRecord,
  toSteps,
} from '@kiwano/protocol';
import { type Player, type ProxyContext, type ProxyFeature, stepsTo } from '@kiwano/proxy-core';
import { type Announce, Command, type Destination, FromProxy, type Receipt } from '../messages.pb.ts';

/** An allocator repeats an announcement within seconds, if its receipt was lost. */
const REMEMBERED_ANNOUNCEMENTS = 1024;

const decoder = new TextDecoder();

type Parts = Pick<
  ProxyContext,
  'id' | 'settings' | 'limits' | 'clock' | 'sessions' | 'players' | 'teleports' | 'travels' | 'serverFields' | 'toShard'
>;

type Outcome = Omit<Receipt, 'ticket'>;

/** Carries out the server API's commands, which come through a shard. */
export class ProxyCommands implements ProxyFeature {
  readonly requests: ProxyFeature['requests'] = {
    announce: ({ ref, data, to, group, space }, gateway) => {
      const { id, sessions, toShard } = this.#parts;
      // Always the same shard, which keeps one gateway's announcements in order.
      const shard = memberFor(id, sessions.links.values());
      if (!shard) return { code: 'unavailable', message: 'no shard is available' };
      toShard(shard.id, FromProxy, {
        body: { $case: 'announce', value: { data: encodeJson(data), to, group, space } },
      });
      return gateway.acknowledge(ref);
    },
  };
  readonly #parts: Parts;
  /** How many avatars each reached, by ticket, oldest first. */
  readonly #announced = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async fromShard(shard: string, payload: Uint8Array): Promise<void> {
    const { sessions, clock, toShard } = this.#parts;
    const command = Command.decode(payload);
    const { ticket, action } = command;
    if (ticket === '' && action?.$case === 'announce') return void this.#announce(action.value);
    const outcome = await this.#run(command);
    // The command's effect goes first, so that the shard has it when the allocator answers.
    sessions.flush(clock.nowMs());
    toShard(shard, FromProxy, { body: { $case: 'receipt', value: { ticket, ...outcome } } });
  }

  async #run({ ticket, avatar, action }: Command): Promise<Outcome> {
    const { players } = this.#parts;
    if (action?.$case === 'announce') return { avatars: this.#announceOnce(ticket, action.value) };
    const player = players.find(avatar);
    if (!player || !action) return { avatars: 0 };
    if (action.$case === 'kick' || action.$case === 'ban') {
      players.remove(player, action.$case === 'ban' ? 'banned' : 'kicked', action.value);
      return { avatars: 1 };
    }
    const refusal = await (action.$case === 'patch'
      ? this.#patch(player, action.value)
      : this.#teleport(player, action.value));
    // A resume may have taken the avatar meanwhile. The allocator then tries again where it is now.
    if (players.find(avatar) !== player) return { avatars: 0 };
    if (refusal) return { avatars: 0, refusal: JSON.stringify(refusal) };
    return { avatars: 1, fields: action.$case === 'patch' ? JSON.stringify(player.fields) : undefined };
  }

  async #patch(player: Player, json: string): Promise<Refusal | undefined> {
    const { limits, serverFields } = this.#parts;
    const change: Fields = JSON.parse(json);
    const problem = checkFields(change, limits);
    return problem ? { code: 'bad_message', message: problem } : serverFields.change(player, change);
  }

  async #teleport(player: Player, { space, ...pose }: Destination): Promise<Refusal | undefined> {
    const { teleports, travels } = this.#parts;
    if (space !== undefined) return travels.teleport(player, space, pose);
    await teleports.teleport(player, pose);
    return undefined;
  }

  #announceOnce(ticket: string, announcement: Announce): number {
    const avatars = this.#announced.get(ticket) ?? this.#announce(announcement);
    this.#announced.set(ticket, avatars);
    const [oldest] = this.#announced.keys();
    if (this.#announced.size > REMEMBERED_ANNOUNCEMENTS) this.#announced.delete(oldest);
    return avatars;
  }

  /** Returns how many avatars it reached. */
  #announce({ data, place, to, group, space }: Announce): number {
    const { players, settings } = this.#parts;
    const record = replyRecord({ type: 'announcement', data: JSON.parse(decoder.decode(data)), to, group, space });
    const within = space ?? (place && DEFAULT_SPACE);
    const named = to === undefined ? [...players.all()] : [players.find(to) ?? []].flat();
    const reached = named.filter(
      ({ session, groups }) =>
        session.delivery &&
        (within === undefined || session.spaceName === within) &&
        (group === undefined || groups.includes(group)) &&
        (!place || stepsTo(place, session, settings.geometry) <= toSteps(place.radius)),
    );
    for (const player of reached) player.reply(record);
    return reached.length;
  }
}
