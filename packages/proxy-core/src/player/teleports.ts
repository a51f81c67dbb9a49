import { type Pose, publicPosition, replyRecord, toSteps } from '@kiwano/protocol';
import type { Clock, Settings } from '@kiwano/runtime/pure';
import type { Sessions } from '../session/sessions.ts';
import type { Player } from './player.ts';
import type { Players } from './players.ts';

/** Longer than a round trip. After it, a client that knows nothing of teleports can move again. */
const CONFIRM_WITHIN_MS = 3000;

interface Parts {
  settings: Pick<Settings, 'geometry'>;
  clock: Clock;
  sessions: Sessions;
  players: Players;
}

/** Moves that the server makes. A client confirms one with a move to that very place, and its earlier moves do not count. */
export class Teleports {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Resolves when a resume on any proxy would go by the new place. */
  async teleport(player: Player, pose: Pose): Promise<void> {
    const { clock, sessions, players } = this.#parts;
    player.speedLimit?.placeAt(pose);
    sessions.move(player.session, pose, clock.unixMs(), true);
    this.tell(player, pose);
    await players.save(player);
  }

  /** With `space`, the message names it. */
  tell(player: Player, pose: Pose, space?: string): void {
    const record = this.expectArrival(player, pose, space);
    // What waits is of the old place, and must not follow the news of the new one.
    player.session.delivery?.flush();
    // Past the queue, which drops what comes for a slow reader.
    player.session.delivery?.outlet.write(record);
  }

  /** Waits for the client's confirmation, and returns the record that asks for it. */
  expectArrival(player: Player, pose: Pose, space?: string): Uint8Array {
    const { clock, settings } = this.#parts;
    player.teleport = { pose, untilMs: clock.nowMs() + CONFIRM_WITHIN_MS };
    return replyRecord({ type: 'teleport', space, seq: player.note.seq, ...publicPosition(pose, settings.geometry) });
  }

  /** Whether a move was sent before the client heard of its teleport. */
  overrides(player: Player, { x, y }: Pose): boolean {
    if (!player.teleport) return false;
    const { clock, players } = this.#parts;
    const { pose, untilMs } = player.teleport;
    const arrived = toSteps(x) === toSteps(pose.x) && toSteps(y) === toSteps(pose.y);
    if (!arrived && clock.nowMs() < untilMs) return true;
    player.teleport = undefined;
    void players.save(player);
    return false;
  }
}
