import type { Adjacency } from './long-edges.ts';
import { atLeast } from './points.ts';

/** One for each bit of a mask. */
export const GROUP_SIZE = 32;

/**
 * Breadth-first search from a group of slots at once, each with its own bit. Slots that lie together
 * reach mostly the same others, so a group costs about a third of as many single searches.
 */
export class GroupSearch {
  readonly members = new Int32Array(GROUP_SIZE);
  memberCount = 0;
  /** For each slot, the bits of the members that reach it, not counting its own. The caller may clear bits. */
  masks: Int32Array = new Int32Array(0);
  /** The slots that have a mask. */
  reached: Int32Array = new Int32Array(0);
  reachedCount = 0;
  #wave: Int32Array = new Int32Array(0);
  #waiting: Uint8Array = new Uint8Array(0);
  #seed = 0;

  /** Starts a pass over the slots whose `tags` entry is `wanted`. */
  begin({ size }: Adjacency, tags: Int16Array, wanted: number): void {
    this.masks = atLeast(this.masks, size);
    // One more, as the search writes a slot before it knows whether it is new.
    this.reached = atLeast(this.reached, size + 1);
    this.#wave = atLeast(this.#wave, size);
    if (this.#waiting.length < size) this.#waiting = new Uint8Array(this.masks.length);
    const waiting = this.#waiting;
    for (let slot = 0; slot < size; slot++) waiting[slot] = +(tags[slot] === wanted);
    this.#seed = 0;
  }

  /** Takes the next group, and finds all within `hops` links of each member. Returns false at the end of the pass. */
  next(graph: Adjacency, hops: number): boolean {
    const { masks, reached, members } = this;
    for (let i = 0; i < this.reachedCount; i++) masks[reached[i]] = 0;
    this.#gather(graph);
    const { memberCount } = this;
    for (let member = 0; member < memberCount; member++) {
      reached[member] = members[member];
      masks[members[member]] = 1 << member;
    }
    this.reachedCount = memberCount;
    for (let hop = 0; hop < hops; hop++) this.#spread(graph);
    for (let member = 0; member < memberCount; member++) masks[members[member]] &= ~(1 << member);
    return memberCount > 0;
  }

  /** Grows the group along links, since slot order says less and less about place as avatars walk. */
  #gather({ start, linkEnd, adjacent, size }: Adjacency): void {
    const { members } = this;
    const waiting = this.#waiting;
    let seed = this.#seed;
    let count = 0;
    for (let head = 0; count < GROUP_SIZE; head++) {
      if (head === count) {
        while (seed < size && waiting[seed] === 0) seed++;
        if (seed === size) break;
        waiting[seed] = 0;
        members[count++] = seed;
      }
      for (let edge = start[members[head]], end = linkEnd[members[head]]; edge < end && count < GROUP_SIZE; edge++) {
        const other = adjacent[edge];
        members[count] = other;
        count += waiting[other];
        waiting[other] = 0;
      }
    }
    this.#seed = seed;
    this.memberCount = count;
  }

  #spread({ start, linkEnd, adjacent }: Adjacency): void {
    const { masks, reached, reachedCount } = this;
    const wave = this.#wave;
    for (let i = 0; i < reachedCount; i++) wave[i] = masks[reached[i]];
    let count = reachedCount;
    for (let i = 0; i < reachedCount; i++) {
      const bits = wave[i];
      for (let edge = start[reached[i]], end = linkEnd[reached[i]]; edge < end; edge++) {
        // No branch: whether a slot is new is a coin toss that the processor would keep losing.
        const other = adjacent[edge];
        const mask = masks[other];
        reached[count] = other;
        count += +(mask === 0);
        masks[other] = mask | bits;
      }
    }
    this.reachedCount = count;
  }
}
