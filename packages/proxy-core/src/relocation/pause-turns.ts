import type { Clock, Timer } from '@kiwano/runtime/pure';

/** A fleet that keeps up moves several hundred clients a second with so many. */
const MAX_PAUSED = 32;

/** Clients on slow links need many more turns at once, so after this long one goes ahead anyway. */
export const TURN_LIMIT_MS = 5000;

/**
 * Lets few clients pause at a time. When the fleet is slow, the others then wait while they can still play, and not
 * while they hold their moves.
 */
export class PauseTurns {
  /** In a drain, when all must have moved. Nobody waits for more than half of the time that is left. */
  deadlineMs: number = Number.POSITIVE_INFINITY;
  readonly #clock: Clock;
  readonly #paused = new Set<object>();
  readonly #waiting = new Map<object, { start(): void; timer: Timer }>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Calls `start` now or later, unless the turn is ended first. */
  take(holder: object, start: () => void): void {
    const limitMs = Math.max(0, Math.min(TURN_LIMIT_MS, (this.deadlineMs - this.#clock.nowMs()) / 2));
    this.#waiting.set(holder, { start, timer: this.#clock.after(limitMs, () => this.#start(holder)) });
    this.#fill();
  }

  end(holder: object): void {
    this.#waiting.get(holder)?.timer.cancel();
    this.#waiting.delete(holder);
    if (this.#paused.delete(holder)) this.#fill();
  }

  #fill(): void {
    for (const holder of this.#waiting.keys()) {
      if (this.#paused.size >= MAX_PAUSED) return;
      this.#start(holder);
    }
  }

  #start(holder: object): void {
    const waiter = this.#waiting.get(holder);
    this.#waiting.delete(holder);
    this.#paused.add(holder);
    waiter?.timer.cancel();
    waiter?.start();
  }
}
