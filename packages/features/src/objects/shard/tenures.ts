import { HANDOVER_DELAY_MS } from '../regions.ts';

/** The objects that a coordinator goes on with for a while, although they are in another's region. */
export class Tenures {
  readonly #self: string;
  /** Since when each has been outside, oldest first. */
  readonly #outsideSinceMs = new Map<string, number>();

  constructor(self: string) {
    this.#self = self;
  }

  /** Who takes the next write of an object that this shard has just written, and that lies in the region of `owner`. */
  next(id: string, owner: string, nowMs: number): string {
    const sinceMs = this.#outsideSinceMs.get(id) ?? nowMs;
    if (owner !== this.#self && nowMs - sinceMs < HANDOVER_DELAY_MS) {
      this.#outsideSinceMs.set(id, sinceMs);
      return this.#self;
    }
    this.#outsideSinceMs.delete(id);
    return owner;
  }

  /** An object that has rested for the delay belongs to its region anyway. */
  expire(nowMs: number): void {
    for (const [id, sinceMs] of this.#outsideSinceMs) {
      if (nowMs - sinceMs < 3 * HANDOVER_DELAY_MS) break;
      this.#outsideSinceMs.delete(id);
    }
  }
}
