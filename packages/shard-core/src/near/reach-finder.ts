import FlatQueue from 'flatqueue';
import { GROUP_SIZE } from '../views/kernel.ts';
import { type KdForest, LEAF } from './kd-forest.ts';
import { select } from './select.ts';

/** A squared reach seldom changes by more than this factor in a tick. */
const DRIFT = 1.25;
/** With more lengths than this around a guess, a search from the root is faster. */
const MAX_BAND = 1024;

/** Finds the squared length from an item to its `count`-th nearest other in the same tree. */
export class ReachFinder {
  readonly #forest: KdForest;
  readonly #band = new Float64Array(MAX_BAND + GROUP_SIZE + 1);
  /** The nearest so far, the farthest first. */
  readonly #nearest = new FlatQueue<number>();

  constructor(forest: KdForest) {
    this.#forest = forest;
  }

  /**
   * Replaces the guesses in `reach` for one leaf's items, where 0 is no guess. No result exceeds its entry in `caps`,
   * which goes by the place in the leaf.
   */
  findForLeaf(root: number, leaf: number, count: number, caps: Float64Array): void {
    const forest = this.#forest;
    const { reach } = forest;
    const [first, end] = [forest.first[leaf], forest.end[leaf]];
    let [most, guess] = [0, 0];
    for (let item = first; item < end; item++) {
      const cap = caps[item - first];
      if (reach[item] === 0 && cap > 0) {
        guess ||= this.#search(root, item, count, cap);
        reach[item] = guess;
      }
      most = Math.max(most, Math.min(DRIFT * reach[item], cap));
    }
    const leaves = forest.leavesAround(root, leaf, most, false);
    for (let item = first; item < end; item++) {
      const cap = caps[item - first];
      const found = cap === 0 ? 0 : this.#aroundGuess(item, leaves, count, cap);
      reach[item] = found >= 0 ? found : this.#search(root, item, count, cap);
    }
  }

  /** Counts those well inside the guess, and ranks only those about as far. Returns -1 if the guess was too far off. */
  #aroundGuess(item: number, leaves: number, count: number, cap: number): number {
    const forest = this.#forest;
    const { coords, found, first, end } = forest;
    const band = this.#band;
    const x = coords[3 * item];
    const y = coords[3 * item + 1];
    const z = coords[3 * item + 2];
    const high = Math.min(DRIFT * forest.reach[item], cap);
    const low = Math.min(forest.reach[item] / DRIFT, high);
    // The item itself is among those inside.
    let inside = 0;
    let banded = 0;
    for (let i = 0; i < leaves; i++) {
      if (forest.squaredGap(found[i], x, y, z) > high) continue;
      for (let at = 3 * first[found[i]], last = 3 * end[found[i]]; at < last; at += 3) {
        const dx = coords[at] - x;
        const dy = coords[at + 1] - y;
        const dz = coords[at + 2] - z;
        const squared = dx * dx + dy * dy + dz * dz;
        // No branch: which side an item falls on is a coin toss that the processor would keep losing.
        const isInside = +(squared <= low);
        band[banded] = squared;
        banded += +(squared <= high) - isInside;
        inside += isInside;
      }
      if (inside > count || banded > MAX_BAND) return -1;
    }
    if (inside + banded > count) return select(band, banded, count - inside);
    return high === cap ? cap : -1;
  }

  #search(root: number, item: number, count: number, cap: number): number {
    const forest = this.#forest;
    const { coords, first, end, second } = forest;
    const nearest = this.#nearest;
    const [x, y, z] = [coords[3 * item], coords[3 * item + 1], coords[3 * item + 2]];
    let bound = cap;
    const visit = (node: number, squaredGap: number): void => {
      if (squaredGap > bound) return;
      if (second[node] !== LEAF) {
        const [one, other] = [forest.squaredGap(node + 1, x, y, z), forest.squaredGap(second[node], x, y, z)];
        if (one <= other) visit(node + 1, one);
        visit(second[node], other);
        if (one > other) visit(node + 1, one);
        return;
      }
      for (let at = 3 * first[node]; at < 3 * end[node]; at += 3) {
        const dx = coords[at] - x;
        const dy = coords[at + 1] - y;
        const dz = coords[at + 2] - z;
        const squared = dx * dx + dy * dy + dz * dz;
        if (squared > bound) continue;
        nearest.push(0, -squared);
        if (nearest.length > count + 1) nearest.pop();
        if (nearest.length > count) bound = -(nearest.peekValue() as number);
      }
    };
    if (end[root] - first[root] > count) visit(root, 0);
    nearest.clear();
    return bound;
  }
}
