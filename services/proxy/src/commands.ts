import { CloseCode, replyRecord, toSteps } from '@kiwano/protocol';
import type { Command, Receipt } from '@kiwano/rpc/messages';
import type { Player } from './roster.ts';
import { distanceTo } from './send.ts';
import { teleport } from './teleport.ts';
import type { Venue } from './venue.ts';

/** An allocator repeats an announcement within seconds, if its receipt was lost. */
const REMEMBERED_ANNOUNCEMENTS = 1024;

const decoder = new TextDecoder();

/** Carries out the server API's commands, which come through a shard. */
export class Commands {
  readonly #parts: Pick<Venue, 'relay' | 'roster'>;
  /** How many avatars each reached, by ticket, oldest first. */
  readonly #announced = new Map<string, number>();

  constructor(parts: Pick<Venue, 'relay' | 'roster'>) {
    this.#parts = parts;
  }

  async run(command: Command): Promise<Receipt> {
    const { ticket } = command;
    if (command.announce) return { ticket, avatars: this.#announced.get(ticket) ?? this.#announce(command) };
    const player = this.#parts.roster.find(command.avatar);
    if (player && command.kick !== undefined) {
      this.#kick(player, command.kick);
      return { ticket, avatars: 1 };
    }
    if (!player || !command.teleport) return { ticket, avatars: 0 };
    await teleport(this.#parts, player, command.teleport);
    // The registry may have answered that another proxy has the avatar by now. The allocator then tries there.
    return { ticket, avatars: this.#parts.roster.find(command.avatar) ? 1 : 0 };
  }

  #kick({ session }: Player, reason: string): void {
    const outlet = session.delivery?.outlet;
    this.#parts.relay.leave(session);
    outlet?.close(CloseCode.kicked, reason);
  }

  #announce({ ticket, announce, place }: Command): number {
    const { relay, roster } = this.#parts;
    const record = replyRecord({ type: 'announcement', data: JSON.parse(decoder.decode(announce)) });
    const connected = [...roster.players].filter(
      ({ session }) =>
        session.delivery && (!place || distanceTo(place, session, relay.geometry) <= toSteps(place.radius)),
    );
    for (const { session } of connected) relay.reply(session, record);
    this.#announced.set(ticket, connected.length);
    const [oldest] = this.#announced.keys();
    if (this.#announced.size > REMEMBERED_ANNOUNCEMENTS) this.#announced.delete(oldest);
    return connected.length;
  }
}
