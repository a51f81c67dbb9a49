import { fromSteps, type Pose, publicPosition, replyRecord, toSteps } from '@kiwano/protocol';
import type { Player } from './roster.ts';
import { SpeedLimit } from './speed-limit.ts';
import type { Venue } from './venue.ts';

/** Longer than a round trip. After it, a client that knows nothing of teleports can move again. */
const CONFIRM_WITHIN_MS = 3000;

/** Stands between the speed limit's part of a claim's note and a teleport that the client has not confirmed. */
const OWED = ' to ';

type Parts = Pick<Venue, 'relay' | 'roster'>;

/** An avatar's last teleport. Its client confirms it with a move to that very place, and earlier moves do not count. */
export class Teleport {
  /** Until it is confirmed. */
  owed: Pose | undefined;
  readonly #untilMs = performance.now() + CONFIRM_WITHIN_MS;
  readonly #confirmed: () => void;

  constructor(pose: Pose, confirmed: () => void) {
    this.owed = pose;
    this.#confirmed = confirmed;
  }

  overrides({ x, y }: Pose): boolean {
    const { owed } = this;
    if (!owed) return false;
    const arrived = toSteps(x) === toSteps(owed.x) && toSteps(y) === toSteps(owed.y);
    if (!arrived && performance.now() < this.#untilMs) return true;
    this.owed = undefined;
    this.#confirmed();
    return false;
  }
}

/** What the proxy that resumes the avatar needs to know. */
export function noteOf({ session, speedLimit, teleport }: Player): string | undefined {
  if (!teleport) return speedLimit?.note;
  // An empty note would not replace the last, and the next proxy may have a speed limit even if this one has none.
  const { note } = speedLimit ?? new SpeedLimit(Infinity, { x: fromSteps(session.x), y: fromSteps(session.y) });
  return teleport.owed ? `${note}${OWED}${JSON.stringify(teleport.owed)}` : note;
}

/** Where a resuming avatar belongs, if its client may not have heard. `old` is its player, if that is on this proxy. */
export function owedTeleport(old: Player | undefined, claimNote: string | undefined): Pose | undefined {
  const text = (old ? noteOf(old) : claimNote)?.split(OWED)[1];
  return text && JSON.parse(text);
}

/** Waits for the client's confirmation, and returns the record that asks for it. */
export function expectArrival({ relay, roster }: Parts, player: Player, pose: Pose): Uint8Array {
  player.teleport = new Teleport(pose, () => void roster.claims.refreshNow(player.session.id));
  return replyRecord({ type: 'teleport', ...publicPosition(pose, relay.geometry) });
}

/** Resolves when a resume on any proxy would go by the new place. */
export function teleport(parts: Parts, player: Player, pose: Pose): Promise<void> {
  const { session, speedLimit } = player;
  if (speedLimit) [speedLimit.x, speedLimit.y] = [pose.x, pose.y];
  parts.relay.move(session, pose);
  const record = expectArrival(parts, player, pose);
  // Past the queue, which drops what comes for a slow reader.
  session.delivery?.outlet.write(record);
  return parts.roster.claims.refreshNow(session.id);
}
