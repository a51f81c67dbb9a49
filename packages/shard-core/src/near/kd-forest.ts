import type { DelaunayGraph } from '@kiwano/geometry';
import { GROUP_SIZE } from '../views/kernel.ts';
import { createNearKernel, type NearKernel } from './near-kernel.ts';

export const LEAF = -1;

const embedded = new Float64Array(3);

const gap = (low: number, high: number): number => (low > high ? low - high : 0);

function swap(values: Float64Array, a: number, b: number): void {
  const value = values[a];
  values[a] = values[b];
  values[b] = value;
}

/**
 * One k-d tree for each space that has the near rule, all in the same arrays. A leaf holds as many items as the kernel's
 * group. Nodes are numbered depth first, so a node's first child is the next one.
 */
export class KdForest {
  /** Its items' coordinates and reaches, and its nodes. `clear` may replace it, and must come first. */
  kernel!: NearKernel;
  /** By item. */
  slots = new Int32Array(0);
  /** By node: its second child, and the most `reach` among its items. */
  readonly second: number[] = [];
  mostReach = new Float64Array(0);
  #axes: Float64Array[] = [];
  #itemCount = 0;
  readonly #stack = new Int32Array(64);

  /** Empties it, and makes room for so many items in so many trees. */
  clear(items: number, trees: number): void {
    this.#itemCount = this.second.length = 0;
    const places = items + trees + 1;
    const nodes = 2 * Math.ceil(items / GROUP_SIZE + trees);
    if (this.slots.length >= places && this.mostReach.length >= nodes) return;
    this.kernel = createNearKernel(2 * places, 2 * nodes);
    this.slots = new Int32Array(2 * places);
    this.mostReach = new Float64Array(2 * nodes);
    this.#axes = [this.kernel.xs, this.kernel.ys, this.kernel.zs];
  }

  get nodeCount(): number {
    return this.second.length;
  }

  /** Returns the root. `slots` is not empty. */
  add(slots: number[], metric: DelaunayGraph): number {
    const { xs, ys, zs } = this.kernel;
    const first = this.#itemCount;
    const end = first + slots.length;
    for (let item = first; item < end; item++) {
      this.slots[item] = slots[item - first];
      metric.embed(slots[item - first], embedded, 0);
      xs[item] = embedded[0];
      ys[item] = embedded[1];
      zs[item] = embedded[2];
    }
    xs[end] = Number.NaN;
    this.#itemCount = end + (slots.length & 1);
    return this.#build(first, end);
  }

  /** Call when every item has its `reach`. */
  sumUpReach(): void {
    const { second, mostReach } = this;
    const { first, end, reach } = this.kernel;
    for (let node = this.nodeCount - 1; node >= 0; node--) {
      let most = second[node] === LEAF ? 0 : Math.max(mostReach[node + 1], mostReach[second[node]]);
      if (second[node] === LEAF)
        for (let item = first[node]; item < end[node]; item++) most = Math.max(most, reach[item]);
      mostReach[node] = most;
    }
  }

  /** Lists in `found` the leaves within a squared length of `leaf`, and with `mutual` those that reach it. Returns their count. */
  leavesAround(root: number, leaf: number, within: number, mutual: boolean): number {
    const { second, mostReach } = this;
    const { boxes, found } = this.kernel;
    const [stack, own] = [this.#stack, 6 * leaf];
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
    const { boxes } = this.kernel;
    const at = 6 * node;
    const dx = gap(boxes[at], x) + gap(x, boxes[at + 3]);
    const dy = gap(boxes[at + 1], y) + gap(y, boxes[at + 4]);
    const dz = gap(boxes[at + 2], z) + gap(z, boxes[at + 5]);
    return dx * dx + dy * dy + dz * dz;
  }

  diagonalOf(node: number): number {
    const [boxes, at] = [this.kernel.boxes, 6 * node];
    return Math.hypot(boxes[at + 3] - boxes[at], boxes[at + 4] - boxes[at + 1], boxes[at + 5] - boxes[at + 2]);
  }

  #build(first: number, end: number): number {
    const node = this.second.push(LEAF) - 1;
    this.kernel.first[node] = first;
    this.kernel.end[node] = end;
    const axis = this.#enclose(node, first, end);
    if (end - first <= GROUP_SIZE) return node;
    // Leaves come out full, since a group costs the kernel nearly the same whatever its size.
    const middle = first + GROUP_SIZE * (Math.ceil((end - first) / GROUP_SIZE) >> 1);
    this.#partition(first, end - 1, middle, axis);
    this.#build(first, middle);
    this.second[node] = this.#build(middle, end);
    return node;
  }

  /** Sets a node's box, and returns its longest axis. */
  #enclose(node: number, first: number, end: number): number {
    const { boxes } = this.kernel;
    let [longest, longestSide] = [0, -1];
    for (let axis = 0; axis < 3; axis++) {
      let least = Infinity;
      let most = -Infinity;
      for (let at = first, coords = this.#axes[axis]; at < end; at++) {
        if (coords[at] < least) least = coords[at];
        if (coords[at] > most) most = coords[at];
      }
      boxes[6 * node + axis] = least;
      boxes[6 * node + axis + 3] = most;
      if (most - least > longestSide) [longest, longestSide] = [axis, most - least];
    }
    return longest;
  }

  /** Reorders items so that the one at `rank` has none with a higher coordinate before it, and no lower one after. */
  #partition(first: number, last: number, rank: number, axis: number): void {
    const { slots } = this;
    const { xs, ys, zs } = this.kernel;
    const coords = this.#axes[axis];
    for (let low = first, high = last; low < high; ) {
      const pivot = coords[rank];
      let [left, right] = [low, high];
      while (left <= right) {
        while (coords[left] < pivot) left++;
        while (coords[right] > pivot) right--;
        if (left > right) break;
        swap(xs, left, right);
        swap(ys, left, right);
        swap(zs, left, right);
        const slot = slots[left];
        slots[left++] = slots[right];
        slots[right--] = slot;
      }
      if (right < rank) low = left;
      if (rank < left) high = right;
    }
  }
}
