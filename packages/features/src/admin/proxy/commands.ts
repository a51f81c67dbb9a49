import { CloseCode, replyRecord, toSteps } from '@kiwano/protocol';
import { type ProxyContext, type ProxyFeature, stepsTo } from '@kiwano/proxy-core';
import { type Announce, Command, Receipt } from '../messages.pb.ts';

/** An allocator repeats an announcement within seconds, if its receipt was lost. */
const REMEMBERED_ANNOUNCEMENTS = 1024;

const decoder = new TextDecoder();

type Parts = Pick<ProxyContext, 'settings' | 'clock' | 'sessions' | 'players' | 'teleports' | 'toShard'>;

/** Carries out the server API's commands, which come through a shard. */
export class ProxyCommands implements ProxyFeature {
  readonly #parts: Parts;
  /** How many avatars each reached, by ticket, oldest first. */
  readonly #announced = new Map<string, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async fromShard(shard: string, payload: Uint8Array): Promise<void> {
    const { sessions, clock, toShard } = this.#parts;
    const command = Command.decode(payload);
    const avatars = await this.#run(command);
    // The command's effect goes first, so that the shard has it when the allocator answers.
    sessions.flush(clock.nowMs());
    toShard(shard, Receipt, { ticket: command.ticket, avatars });
  }

  /** Returns how many avatars it reached. */
  async #run({ ticket, avatar, action }: Command): Promise<number> {
    const { sessions, players, teleports } = this.#parts;
    if (action?.$case === 'announce') return this.#announced.get(ticket) ?? this.#announce(ticket, action.value);
    const player = players.find(avatar);
    if (!player || !action) return 0;
    if (action.$case === 'kick') {
      const outlet = player.session.delivery?.outlet;
      sessions.leave(player.session, 'kicked');
      outlet?.close(CloseCode.kicked, action.value);
      return 1;
    }
    await teleports.teleport(player, action.value);
    // The registry may have answered that another proxy has the avatar by now. The allocator then tries there.
    return players.find(avatar) ? 1 : 0;
  }

  #announce(ticket: string, { data, place }: Announce): number {
    const { players, settings } = this.#parts;
    const record = replyRecord({ type: 'announcement', data: JSON.parse(decoder.decode(data)) });
    const connected = [...players.all()].filter(
      ({ session }) =>
        session.delivery && (!place || stepsTo(place, session, settings.geometry) <= toSteps(place.radius)),
    );
    for (const player of connected) player.reply(record);

    this.#announced.set(ticket, connected.length);
    const [oldest] = this.#announced.keys();
    if (this.#announced.size > REMEMBERED_ANNOUNCEMENTS) this.#announced.delete(oldest);
    return connected.length;
  }
}
