import type { Adjacency } from './long-edges.ts';
import { atLeast } from './points.ts';

/**
 * Breadth-first search that clears nothing between runs: a slot was reached by the last run
 * if `stamps[slot] === stamp`. Each run also owns `stamp + 1`, for its caller to tick slots off with.
 */
export class HopSearch {
  /** The slots reached, nearest first, beginning with the sources. */
  found: Int32Array = new Int32Array(0);
  stamps: Int32Array = new Int32Array(0);
  stamp = 0;
  /** After `byLinks`, how many of `found` lie within 1 hop, 2 hops and so on. */
  readonly ringEnds: number[] = [];

  /** Makes room for slots below `size`. */
  reserve(size: number): void {
    // One more, as the search writes a slot before it knows whether it is new.
    this.found = atLeast(this.found, size + 1);
    this.stamps = atLeast(this.stamps, size);
  }

  /** Finds `source` and all within `hops` links of it, and returns their count. */
  byLinks({ start, linkEnd, adjacent }: Adjacency, source: number, hops: number): number {
    const stamp = this.#nextStamp();
    const { found, stamps } = this;
    found[0] = source;
    stamps[source] = stamp;
    let count = 1;
    for (let hop = 0, head = 0; hop < hops; hop++) {
      for (const ringEnd = count; head < ringEnd; head++) {
        const slot = found[head];
        for (let edge = start[slot], end = linkEnd[slot]; edge < end; edge++) {
          // No branch: whether a slot is new is a coin toss that the processor would keep losing.
          const other = adjacent[edge];
          found[count] = other;
          count += +(stamps[other] !== stamp);
          stamps[other] = stamp;
        }
      }
      this.ringEnds[hop] = count;
    }
    return count;
  }

  /** The slots within `hops` edges, links or not, of any of `sources`, and the `extras`. Valid until the next run. */
  byEdges({ start, adjacent }: Adjacency, sources: ArrayLike<number>, hops: number, extras: number[] = []): Int32Array {
    const stamp = this.#nextStamp();
    const { found, stamps } = this;
    let count = this.#append(sources, 0);
    for (let hop = 0, head = 0; hop < hops; hop++) {
      for (const ringEnd = count; head < ringEnd; head++) {
        for (let edge = start[found[head]], end = start[found[head] + 1]; edge < end; edge++) {
          const other = adjacent[edge];
          found[count] = other;
          count += +(stamps[other] !== stamp);
          stamps[other] = stamp;
        }
      }
    }
    return found.subarray(0, this.#append(extras, count));
  }

  #append(slots: ArrayLike<number>, from: number): number {
    const { found, stamps, stamp } = this;
    let count = from;
    for (let i = 0; i < slots.length; i++) {
      if (stamps[slots[i]] !== stamp) found[count++] = slots[i];
      stamps[slots[i]] = stamp;
    }
    return count;
  }

  #nextStamp(): number {
    if (this.stamp >= 2 ** 30 - 4) {
      this.stamps.fill(0);
      this.stamp = 0;
    }
    this.stamp += 2;
    return this.stamp;
  }
}
