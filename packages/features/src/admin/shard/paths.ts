import type { SpaceGraphs } from '@kiwano/shard-core';

/** Shortest paths from one slot. Unlike the tick's searches, it remembers the way. */
export class Paths {
  readonly #previous = new Map<number, number>();

  constructor(graph: SpaceGraphs, from: number, most: number, over: 'links' | 'edges') {
    this.#previous.set(from, -1);
    for (let hop = 0, ring = [from]; hop < most; hop++) {
      const next: number[] = [];
      for (const slot of ring) {
        for (const other of over === 'links' ? linksOf(graph, slot) : edgesOf(graph, slot)) {
          if (this.#previous.has(other)) continue;
          this.#previous.set(other, slot);
          next.push(other);
        }
      }
      ring = next;
    }
  }

  /** With both ends. Empty if the search did not get there. */
  to(slot: number): number[] {
    const path: number[] = [];
    for (let at = slot; this.#previous.has(at); at = this.#previous.get(at) as number) path.unshift(at);
    return path;
  }
}

/** A slot that was added since the last tick has none. */
export function linksOf({ adjacent, start, linkEnd, size }: SpaceGraphs, slot: number): Int32Array {
  return slot < size ? adjacent.subarray(start[slot], linkEnd[slot]) : new Int32Array(0);
}

function edgesOf({ adjacent, start }: SpaceGraphs, slot: number): Int32Array {
  return adjacent.subarray(start[slot], start[slot + 1]);
}
