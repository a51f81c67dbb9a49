import type { Refusal } from '@kiwano/protocol';
import type { ProxyContext } from '@kiwano/proxy-core';
import type { Clock, Log } from '@kiwano/runtime/pure';
import { HOOK_LIMIT_MS } from '../limits.ts';

/** A broken `move` hook fails thousands of times a second. All are counted. */
const LOGGED_PER_SECOND = 10;
const MAX_MESSAGE_CHARACTERS = 1000;
const BUCKETS = [0.00001, 0.0001, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 5];

/** The rules have their own copy of the class `Refusal`, so `instanceof` would not do. */
const REFUSAL_MARK = Symbol.for('kiwano.Refusal');

const REFUSED: Refusal = { code: 'refused', message: "the game's rules refuse this" };
const INTERNAL: Refusal = { code: 'internal', message: "a rule failed: see the server's log" };

export type Outcome = { value: unknown } | { refusal: Refusal };

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === 'function';

/** Runs the game's code so that nothing it does reaches past one request, and measures it. */
export class HookRunner {
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #observe: (seconds: number, hook: string) => void;
  readonly #refusals: Record<string, number> = {};
  readonly #failures: Record<string, number> = {};
  #logSecond = 0;
  #logged = 0;

  constructor({ registry, log, meter }: Pick<ProxyContext, 'registry' | 'log' | 'meter'>) {
    // The proxy's own clock stops before the last `leave` hooks end.
    this.#clock = registry.clock;
    this.#log = log;
    this.#observe = meter.histogram(
      'kiwano_rules_hook_seconds',
      'From the start of a hook to its result',
      BUCKETS,
      'hook',
    );
    meter.counter('kiwano_rules_refusals_total', 'Requests that a hook refused', () => this.#refusals, 'hook');
    meter.counter('kiwano_rules_failures_total', 'Hooks that threw or took too long', () => this.#failures, 'hook');
  }

  /** Prometheus misses the first rise of a series that did not exist at 0. */
  expect(hooks: Iterable<string>): void {
    for (const hook of hooks) {
      this.#refusals[hook] ??= 0;
      this.#failures[hook] ??= 0;
    }
  }

  /** For a hook that must not be async. */
  run(hook: string, avatar: string, code: () => unknown): Refusal | undefined {
    const startMs = this.#clock.nowMs();
    try {
      const value = code();
      if (isPromise(value)) {
        value.then(undefined, () => {});
        throw new Error('this hook must not be async');
      }
      return value === false ? this.#refuse(hook, REFUSED) : undefined;
    } catch (error) {
      return this.#caught(hook, avatar, error);
    } finally {
      this.#observe((this.#clock.nowMs() - startMs) / 1000, hook);
    }
  }

  /** For a hook that may be async. It starts at once, and the promise never rejects. */
  async start(hook: string, avatar: string, code: () => unknown): Promise<Outcome> {
    const startMs = this.#clock.nowMs();
    try {
      const value = code();
      return { value: isPromise(value) ? await this.#inTime(value) : value };
    } catch (error) {
      return { refusal: this.#caught(hook, avatar, error) };
    } finally {
      this.#observe((this.#clock.nowMs() - startMs) / 1000, hook);
    }
  }

  /** Like `start`, for a hook that refuses with `false`. */
  async decide(hook: string, avatar: string, code: () => unknown): Promise<Refusal | undefined> {
    const outcome = await this.start(hook, avatar, code);
    if ('refusal' in outcome) return outcome.refusal;
    return outcome.value === false ? this.#refuse(hook, REFUSED) : undefined;
  }

  fail(hook: string, avatar: string | undefined, error: unknown): Refusal {
    this.#failures[hook] = (this.#failures[hook] ?? 0) + 1;
    const second = Math.floor(this.#clock.nowMs() / 1000);
    if (second !== this.#logSecond) [this.#logSecond, this.#logged] = [second, 0];
    if (this.#logged++ < LOGGED_PER_SECOND) this.#log.error({ hook, avatar, err: error }, 'a rule failed');
    return INTERNAL;
  }

  #inTime(result: PromiseLike<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const timer = this.#clock.after(HOOK_LIMIT_MS, () => reject(new Error(`no result within ${HOOK_LIMIT_MS} ms`)));
      Promise.resolve(result)
        .then(resolve, reject)
        .finally(() => timer.cancel());
    });
  }

  #caught(hook: string, avatar: string, error: unknown): Refusal {
    if (!(error as Record<symbol, unknown> | undefined)?.[REFUSAL_MARK]) return this.fail(hook, avatar, error);
    const { message } = error as Error;
    return this.#refuse(
      hook,
      message ? { ...REFUSED, message: String(message).slice(0, MAX_MESSAGE_CHARACTERS) } : REFUSED,
    );
  }

  #refuse(hook: string, refusal: Refusal): Refusal {
    this.#refusals[hook]++;
    return refusal;
  }
}
