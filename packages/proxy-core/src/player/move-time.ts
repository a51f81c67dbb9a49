import { TIME_CYCLE_MS } from '@kiwano/protocol';

/** With the wait for a tick, an older time would not fit a move's one byte. */
const MAX_AGE_MS = 400;

/** How far a client's clock may be ahead, if only the remainder of its time is known. */
const MAX_AHEAD_MS = 128;

/**
 * When an avatar was at its new position: as its client says, within what is possible. So a clock that is wrong or lies
 * shifts only that avatar's own motion, and by no more than `MAX_AGE_MS`.
 */
export function timeOfMove(claimedMs: number | undefined, lastMs: number, nowMs: number): number {
  if (claimedMs === undefined) return nowMs;
  const latestMs = nowMs + MAX_AHEAD_MS;
  const timeMs = claimedMs < TIME_CYCLE_MS ? latestMs - ((latestMs - claimedMs) % TIME_CYCLE_MS) : claimedMs;
  return Math.min(nowMs, Math.max(timeMs, lastMs, nowMs - MAX_AGE_MS));
}
