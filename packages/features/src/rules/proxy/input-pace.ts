/** Time that a client can save up, so that inputs which the network delivers in a bunch need not wait. */
const SLACK_MS = 250;

/** Holds one avatar's inputs to `--inputs-per-second`. Each spends its share of a second. */
export class InputPace {
  readonly #costMs: number;
  #spentUntilMs: number;

  /** A resume starts with nothing saved up, or reconnecting would be a way to go faster. */
  constructor(perSecond: number, nowMs: number, resumed: boolean) {
    this.#costMs = 1000 / perSecond;
    this.#spentUntilMs = resumed ? nowMs : Number.NEGATIVE_INFINITY;
  }

  /** Takes the next turn, and returns how long it is until then. */
  take(nowMs: number): number {
    const turnMs = Math.max(this.#spentUntilMs, nowMs - SLACK_MS);
    this.#spentUntilMs = turnMs + this.#costMs;
    return Math.max(0, turnMs - nowMs);
  }
}
