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

/** An allocator repeats a command within seconds, if its receipt was lost or late. */
const REMEMBERED_TICKETS = 4096;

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
      // One shard keeps a gateway's announcements in order.
      const shard = sessions.keeper.home;
      if (!shard) return { code: 'unavailable', message: 'no shard is available' };
      toShard(shard.id, FromProxy, {
        body: {
          $case: 'announce',
          value: { data: encodeJson(data), to, group, space, source: id, number: ++this.#lastAnnouncement },
        },
      });
      return gateway.acknowledge(ref);
    },
  };
  readonly #parts: Parts;
  /** By ticket, oldest first. */
  readonly #outcomes = new Map<string, Outcome | Promise<Outcome>>();
  #lastAnnouncement = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async fromShard(shard: string, payload: Uint8Array): Promise<void> {
    const { sessions, clock, toShard } = this.#parts;
    const command = Command.decode(payload);
    const { ticket, action, origin } = command;
    if (ticket === '' && action?.$case === 'announce') return void this.#announce(action.value);
    const outcome = await this.#run(command);
    // The command's effect goes first, so that the shard has it when the allocator answers.
    sessions.flush(clock.nowMs());
    toShard(shard, FromProxy, { body: { $case: 'receipt', value: { ticket, origin, ...outcome } } });
  }

  async #run({ ticket, avatar, connection, action }: Command): Promise<Outcome> {
    const { players } = this.#parts;
    if (action?.$case === 'announce')
      return this.#once(ticket, () => ({ avatars: this.#announce({ ...action.value, source: ticket }) }));
    const player = players.find(avatar);
    if (!player || !action) return { avatars: 0 };
    if (action.$case === 'kick' || action.$case === 'ban') {
      players.remove(player, action.$case === 'ban' ? 'banned' : 'kicked', action.value);
      return { avatars: 1 };
    }
    if (connection !== undefined && connection !== player.session.connection) return { avatars: 0 };
    if (player.departure?.paused) return { avatars: 0 };
    const { refusal } = await this.#once(`${ticket} ${player.session.connection}`, async () => {
      const refusal = await (action.$case === 'patch'
        ? this.#patch(player, action.value)
        : this.#teleport(player, action.value));
      return { avatars: 1, refusal: refusal && JSON.stringify(refusal) };
    });
    // A resume may have taken the avatar meanwhile. The allocator then tries again where it is now.
    if (players.find(avatar) !== player) return { avatars: 0 };
    if (refusal) return { avatars: 0, refusal };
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

  /** An attempt that was overtaken by its own repetition would otherwise undo a later command. */
  #once(ticket: string, run: () => Outcome | Promise<Outcome>): Outcome | Promise<Outcome> {
    const outcome = this.#outcomes.get(ticket) ?? run();
    this.#outcomes.set(ticket, outcome);
    const [oldest] = this.#outcomes.keys();
    if (this.#outcomes.size > REMEMBERED_TICKETS) this.#outcomes.delete(oldest);
    return outcome;
  }

  /** Returns how many avatars it reached. */
  #announce({ data, place, to, group, space, source = '', number = 1 }: Announce): number {
    const { players, sessions, settings } = this.#parts;
    const record = replyRecord({ type: 'announcement', data: JSON.parse(decoder.decode(data)), to, group, space });
    const within = space ?? (place && DEFAULT_SPACE);
    const named = to === undefined ? [...players.all()] : [players.find(to) ?? []].flat();
    const reaches = (player: Player | undefined): player is Player =>
      !!player?.session.delivery &&
      (within === undefined || player.space === within) &&
      (group === undefined || player.groups.includes(group)) &&
      (!place || stepsTo(place, player.session, settings.geometry) <= toSteps(place.radius));
    const here = named.map(({ session }) => session);
    sessions.standbys.hand({ source, number }, to === undefined ? to : [to], here, (session) => {
      if (reaches(players.of(session))) sessions.reply(session, record);
    });
    return named.filter(reaches).length;
  }
}
