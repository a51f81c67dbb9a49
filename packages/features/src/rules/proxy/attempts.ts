import { type Clock, delay } from '@kiwano/runtime/pure';
import { ANSWER_LIMIT_MS, MAX_UNANSWERED } from '../limits.ts';
import { RequestError } from './errors.ts';

const FIRST_PAUSE_MS = 10;
const LONGEST_PAUSE_MS = 200;

/** Requests of one kind that are tried again while their avatar is between two hosts or two proxies. */
export class Attempts {
  readonly #what: string;
  readonly #clock: Clock;
  #running = 0;
  #stopped = false;

  constructor(what: string, clock: Clock) {
    this.#what = what;
    this.#clock = clock;
  }

  /** Repeats `attempt` for as long as it gives undefined, within the time limit. */
  async run<Result>(attempt: (untilMs: number) => Promise<Result | undefined>): Promise<Result> {
    const clock = this.#clock;
    if (this.#running === MAX_UNANSWERED) throw this.unavailable(`${MAX_UNANSWERED} others wait for their answers`);
    const untilMs = clock.nowMs() + ANSWER_LIMIT_MS;
    this.#running++;
    try {
      for (let pauseMs = FIRST_PAUSE_MS; !this.#stopped; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
        const result = await attempt(untilMs);
        if (result !== undefined) return result;
        if (clock.nowMs() + pauseMs >= untilMs) break;
        await delay(clock, pauseMs);
      }
      throw this.unavailable('the avatar cannot be reached');
    } finally {
      this.#running--;
    }
  }

  unavailable(why: string): RequestError {
    return new RequestError({ code: 'unavailable', message: `${this.#what}: ${why}` });
  }

  stop(): void {
    this.#stopped = true;
  }
}
