import { type Clock, delay } from '@kiwano/runtime/pure';
import { HttpError } from './http-error.ts';

/** Outlasts the loss of a shard, until its avatars are inserted again and the registry has forgotten it. */
const PATIENCE_MS = 5000;
const RETRY_MS = 50;

/** One request's time to try again. */
export class Patience {
  readonly #clock: Clock;
  readonly #untilMs: number;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#untilMs = clock.nowMs() + PATIENCE_MS;
  }

  /** Waits a moment, or gives up with `problem`. */
  async wait(problem: string): Promise<void> {
    if (this.#clock.nowMs() >= this.#untilMs) throw new HttpError('unavailable', problem);
    await delay(this.#clock, RETRY_MS);
  }
}
