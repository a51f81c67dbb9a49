import { leastRankWithin } from '../ranks.ts';

/** Longer than anybody is between shards, and so missing from their counts. */
const WIDEN_AFTER_MS = 5000;

/** A camera that has moved gets a larger sample at once if that leaves this much room. */
const ROOMY = 0.8;

/** Chooses a camera's sample. It narrows at once and widens late, so a crowd at the limit does not blink. */
export class Sampler {
  leastRank = 0;
  readonly #limit: number;
  #tightAtMs = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** `counts` are by rank, of everybody in the area. */
  widen(counts: number[], moved: boolean, nowMs: number): void {
    const fitting = leastRankWithin(counts, this.#limit);
    if (moved) this.leastRank = Math.min(this.leastRank, leastRankWithin(counts, ROOMY * this.#limit));
    if (fitting < this.leastRank && nowMs - this.#tightAtMs >= WIDEN_AFTER_MS) this.leastRank = fitting;
    if (fitting >= this.leastRank) this.#tightAtMs = nowMs;
  }

  narrow(leastRank: number, nowMs: number): void {
    if (leastRank <= this.leastRank) return;
    this.leastRank = leastRank;
    this.#tightAtMs = nowMs;
  }
}
