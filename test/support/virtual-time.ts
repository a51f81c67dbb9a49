import FlatQueue from 'flatqueue';

export const SILENT_LOG = { debug() {}, info() {}, warn() {}, error() {} };
export const NO_METER = { gauge() {}, counter() {}, histogram: () => () => {} };

/** Resolves once every promise that can go on has gone as far as it can. */
const microtasksDone = () => new Promise((resolve) => process.nextTick(resolve));

/** Nothing happens but what was scheduled here. */
export class VirtualTime {
  nowMs = 0;
  /** The first thing that went wrong inside a promise. */
  failure: Error | undefined;
  readonly #queue = new FlatQueue<() => void>();

  at(timeMs: number, action: () => void) {
    this.#queue.push(action, Math.max(timeMs, this.nowMs));
  }

  after(delayMs: number, action: () => void) {
    this.at(this.nowMs + delayMs, action);
  }

  /** A clock for the product. `step` runs each timer's action, and may put it off. */
  clock({ nowMs = () => this.nowMs, unixMs = () => Math.floor(1e6 + this.nowMs), step = (action) => action() } = {}) {
    const start = (delayMs, action, repeats) => {
      let cancelled = false;
      const fire = () => {
        if (cancelled) return;
        if (repeats) arm();
        action();
      };
      const arm = () => this.after(delayMs, () => cancelled || step(fire));
      arm();
      return {
        cancel() {
          cancelled = true;
        },
      };
    };
    return {
      nowMs,
      unixMs,
      after: (delayMs, action) => start(Math.max(1, delayMs), action, false),
      every: (intervalMs, action) => start(intervalMs, action, true),
      soon: (action) => start(0.01, action, false),
    };
  }

  async run(forMs: number) {
    const endMs = this.nowMs + forMs;
    for (await microtasksDone(); !this.failure && this.#queue.length > 0 && this.#queue.peekValue() <= endMs; ) {
      this.nowMs = this.#queue.peekValue();
      this.#queue.pop()();
      await microtasksDone();
    }
    if (this.failure) throw this.failure;
    this.nowMs = endMs;
  }

  /** Runs until `problem` finds none, or time is up. Returns the last problem. */
  async runUntil(problem: () => Promise<string | undefined> | string | undefined, limitMs: number) {
    const endMs = this.nowMs + limitMs;
    let found = await problem();
    for (; found && this.nowMs < endMs; found = await problem()) await this.run(250);
    return found;
  }
}
