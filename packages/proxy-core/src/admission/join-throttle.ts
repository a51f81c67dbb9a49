/** After a quiet spell, this much of a second's joins pass at once. */
const BURST_MS = 500;

/** A join waits on its socket for at most this long, which is well within any client's timeout. */
const MAX_WAIT_MS = 3000;

/** However large the crowd, nobody is sent away for longer. */
const MAX_RETRY_AFTER_MS = 60_000;

/** The join goes ahead after `waitMs`, or is turned away and should come back after `retryAfterMs`. */
export type Turn = { waitMs: number } | { retryAfterMs: number };

/**
 * Admits joins at a steady rate. Those that would wait too long are each given a time of their own to return, so they
 * come back at the rate at which they can be admitted. It keeps two times, and nothing per client.
 */
export class JoinThrottle {
  readonly #intervalMs: number;
  #nextTurnMs = -Infinity;
  #nextReturnMs = -Infinity;

  constructor(joinsPerSecond: number) {
    this.#intervalMs = 1000 / joinsPerSecond;
  }

  take(nowMs: number): Turn {
    const turnMs = Math.max(this.#nextTurnMs, nowMs - BURST_MS);
    if (turnMs - nowMs <= MAX_WAIT_MS) {
      this.#nextTurnMs = turnMs + this.#intervalMs;
      return { waitMs: Math.max(0, turnMs - nowMs) };
    }
    const returnMs = Math.min(Math.max(this.#nextReturnMs, turnMs), nowMs + MAX_RETRY_AFTER_MS);
    this.#nextReturnMs = returnMs + this.#intervalMs;
    return { retryAfterMs: Math.ceil(returnMs - nowMs) };
  }
}
