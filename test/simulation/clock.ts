import FlatQueue from 'flatqueue';

/** Virtual time. Nothing happens but what was scheduled here. */
export class Clock {
  nowMs = 0;
  readonly #queue = new FlatQueue<() => void>();

  at(timeMs: number, action: () => void) {
    this.#queue.push(action, Math.max(timeMs, this.nowMs));
  }

  after(delayMs: number, action: () => void) {
    this.at(this.nowMs + delayMs, action);
  }

  run(forMs: number) {
    const endMs = this.nowMs + forMs;
    while (this.#queue.length > 0 && this.#queue.peekValue() <= endMs) {
      this.nowMs = this.#queue.peekValue();
      this.#queue.pop()();
    }
    this.nowMs = endMs;
  }

  /** Runs until `problem` finds none, or time is up. Returns the last problem. */
  runUntil(problem: () => string | undefined, limitMs: number) {
    const endMs = this.nowMs + limitMs;
    while (problem() && this.nowMs < endMs) this.run(250);
    return problem();
  }
}
