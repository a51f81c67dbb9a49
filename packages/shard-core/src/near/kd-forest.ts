import type { DelaunayGraph } from '@kiwano/geometry';
import { GROUP_SIZE } from '../views/kernel.ts';

export const LEAF = -1;

const gap = (low: number, high: number): number => (low > high ? low - high : 0);

/**
 * One k-d tree for each space that has the near rule, all in the same arrays. A leaf holds as many items as the kernel's
 * group. Nodes are numbered depth first, so a node's first child is the next one.
 */
export class KdForest {
  /** By item. */
  slots = new Int32Array(0);
  /** Three an item. */
  coords = new Float64Array(0);
  /** Squared. */
  reach = new Float64Array(0);
  /** By node: its items, its second child, and the most `reach` among them. */
  readonly first: number[] = [];
  readonly end: number[] = [];
  readonly second: number[] = [];
  mostReach = new Float64Array(0);
  /** The result of `leavesAround`. */
  found = new Int32Array(0);
  /** Six a node: the least and the most of each coordinate. */
  #boxes = new Float64Array(0);
  #itemCount = 0;
  readonly #stack = new Int32Array(64);

  /** Empties it, and makes room for so many items in so many trees. */
  clear(items: number, trees: number): void {
    this.#itemCount = this.first.length = this.end.length = this.second.length = 0;
    const nodes = 2 * Math.ceil(items / GROUP_SIZE + trees);
    if (this.slots.length < items) {
      this.slots = new Int32Array(2 * items);
      this.coords = new Float64Array(6 * items);
      this.reach = new Float64Array(2 * items);
    }
    if (this.found.length < nodes) {
      this.found = new Int32Array(2 * nodes);
      this.mostReach = new Float64Array(2 * nodes);
      this.#boxes = new Float64Array(12 * nodes);
    }
  }

  get nodeCount(): number {
    return this.first.length;
  }

  /** Returns the root. `slots` is not empty. */
  add(slots: number[], metric: DelaunayGraph): number {
    const first = this.#itemCount;
    for (const slot of slots) {
      metric.embed(slot, this.coords, 3 * this.#itemCount);
      this.slots[this.#itemCount++] = slot;
    }
    return this.#build(first, this.#itemCount);
  }

  /** Call when every item has its `reach`. */
  sumUpReach(): void {
    const { first, end, second, reach, mostReach } = this;
    for (let node = this.nodeCount - 1; node >= 0; node--) {
      let most = second[node] === LEAF ? 0 : Math.max(mostReach[node + 1], mostReach[second[node]]);
      if (second[node] === LEAF)
        for (let item = first[node]; item < end[node]; item++) most = Math.max(most, reach[item]);
      mostReach[node] = most;
    }
  }

  /** Lists in `found` the leaves within a squared length of `leaf`, and with `mutual` those that reach it. Returns their count. */
  leavesAround(root: number, leaf: number, within: number, mutual: boolean): number {
    const { second, mostReach, found } = this;
    const [boxes, stack, own] = [this.#boxes, this.#stack, 6 * leaf];
    let count = 0;
    stack[0] = root;
    for (let depth = 1; depth > 0; ) {
      const node = stack[--depth];
      let squared = 0;
      for (let axis = 0; axis < 3; axis++) {
        const at = 6 * node + axis;
        const apart = gap(boxes[at], boxes[own + axis + 3]) + gap(boxes[own + axis], boxes[at + 3]);
        squared += apart * apart;
      }
      if (squared > within && !(mutual && squared <= mostReach[node])) continue;
      if (second[node] === LEAF) found[count++] = node;
      else {
        stack[depth++] = second[node];
        stack[depth++] = node + 1;
      }
    }
    return count;
  }

  /** From a point to the nearest that a node's box has. */
  squaredGap(node: number, x: number, y: number, z: number): number {
    const boxes = this.#boxes;
    const at = 6 * node;
    const dx = gap(boxes[at], x) + gap(x, boxes[at + 3]);
    const dy = gap(boxes[at + 1], y) + gap(y, boxes[at + 4]);
    const dz = gap(boxes[at + 2], z) + gap(z, boxes[at + 5]);
    return dx * dx + dy * dy + dz * dz;
  }

  diagonalOf(node: number): number {
    const [boxes, at] = [this.#boxes, 6 * node];
    return Math.hypot(boxes[at + 3] - boxes[at], boxes[at + 4] - boxes[at + 1], boxes[at + 5] - boxes[at + 2]);
  }

  #build(first: number, end: number): number {
    const node = this.first.push(first) - 1;
    this.end.push(end);
    this.second.push(LEAF);
    const axis = this.#enclose(node);
    if (end - first <= GROUP_SIZE) return node;
    // Leaves come out full, since a group costs the kernel nearly the same whatever its size.
    const middle = first + GROUP_SIZE * (Math.ceil((end - first) / GROUP_SIZE) >> 1);
    this.#partition(first, end - 1, middle, axis);
    this.#build(first, middle);
    this.second[node] = this.#build(middle, end);
    return node;
  }

  /** Sets a node's box, and returns its longest axis. */
  #enclose(node: number): number {
    const { coords } = this;
    const boxes = this.#boxes;
    let [longest, longestSide] = [0, -1];
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = 3 * this.first[node] + axis, end = 3 * this.end[node]; at < end; at += 3) {
        if (coords[at] < least) least = coords[at];
        if (coords[at] > most) most = coords[at];
      }
      boxes[6 * node + axis] = least;
      boxes[6 * node + axis + 3] = most;
      if (most - least > longestSide) [longest, longestSide] = [axis, most - least];
    }
    return longest;
  }

  /** As `select`, on whole items. */
  #partition(first: number, last: number, rank: number, axis: number): void {
    const { coords, slots } = this;
    for (let low = first, high = last; low < high; ) {
      const pivot = coords[3 * rank + axis];
      let [left, right] = [low, high];
      while (left <= right) {
        while (coords[3 * left + axis] < pivot) left++;
        while (coords[3 * right + axis] > pivot) right--;
        if (left > right) break;
        for (let i = 0; i < 3; i++) {
          const value = coords[3 * left + i];
          coords[3 * left + i] = coords[3 * right + i];
          coords[3 * right + i] = value;
        }
        const slot = slots[left];
        slots[left++] = slots[right];
        slots[right--] = slot;
      }
      if (right < rank) low = left;
      if (rank < left) high = right;
    }
  }
}
