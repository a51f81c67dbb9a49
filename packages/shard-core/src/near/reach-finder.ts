import FlatQueue from 'flatqueue';
import { type KdForest, LEAF } from './kd-forest.ts';

/** The factors by which one guess after another may be off. A squared reach seldom changes by more than the first in a tick. */
const TOLERANCES = [1.12, 1.3, 1.6];

/** Finds the squared length from an item to its `count`-th nearest other in the same tree. */
export class ReachFinder {
  readonly #forest: KdForest;
  /** The nearest so far in a search, the farthest first, and the length that another must beat. */
  readonly #nearest = new FlatQueue<number>();
  #bound = 0;
  /** How many leaves around the one in hand are listed, and for what squared length. */
  #leaves = 0;
  #listedWithin = 0;

  constructor(forest: KdForest) {
    this.#forest = forest;
  }

  /**
   * Replaces the guesses in `reach` for one leaf's items, where 0 is no guess. No result exceeds its entry in `caps`,
   * which goes by the place in the leaf.
   */
  findForLeaf(root: number, leaf: number, count: number, caps: Float64Array): void {
    const { reach, first, end } = this.#forest.kernel;
    // Where a crowd gathers or parts, an item's neighbor in the leaf is a better guide than its own past.
    let [lastFound, lastMissed] = [0, false];
    this.#listedWithin = -1;
    for (let item = first[leaf]; item < end[leaf]; item++) {
      const cap = caps[item - first[leaf]];
      const old = reach[item];
      const guess = lastMissed || old === 0 ? lastFound : old;
      if (cap === 0 || end[root] - first[root] <= count) reach[item] = cap;
      else {
        const found = guess > 0 ? this.#aroundGuess(root, leaf, item, count, guess, cap) : -1;
        lastFound = reach[item] = found >= 0 ? found : this.#search(root, item, count, cap);
        lastMissed = lastFound > old * TOLERANCES[1] || old > lastFound * TOLERANCES[1];
      }
    }
  }

  /** Returns -1 if the guess was too far off. */
  #aroundGuess(root: number, leaf: number, item: number, count: number, firstGuess: number, cap: number): number {
    const forest = this.#forest;
    let guess = Math.min(firstGuess, cap);
    for (let tries = 0; tries < TOLERANCES.length && guess < Infinity; tries++) {
      const high = Math.min(guess * TOLERANCES[tries], cap);
      if (high > this.#listedWithin) {
        this.#listedWithin = 1.5 * high;
        this.#leaves = forest.leavesAround(root, leaf, this.#listedWithin, false);
      }
      const result = forest.kernel.calls.reachBetween(item, this.#leaves, count, guess / TOLERANCES[tries], high);
      if (result >= 0) return result;
      if (-result <= count && high === cap) return cap;
      // On a surface, the number of items grows as the squared length does.
      guess = Math.min((high * (count + 1)) / -result, cap);
    }
    return -1;
  }

  #search(root: number, item: number, count: number, cap: number): number {
    const { xs, ys, zs } = this.#forest.kernel;
    this.#bound = cap;
    this.#visit(root, 0, xs[item], ys[item], zs[item], count);
    this.#nearest.clear();
    return this.#bound;
  }

  #visit(node: number, squaredGap: number, x: number, y: number, z: number, count: number): void {
    if (squaredGap > this.#bound) return;
    const forest = this.#forest;
    const second = forest.second[node];
    if (second !== LEAF) {
      const [one, other] = [forest.squaredGap(node + 1, x, y, z), forest.squaredGap(second, x, y, z)];
      if (one <= other) this.#visit(node + 1, one, x, y, z, count);
      this.#visit(second, other, x, y, z, count);
      if (one > other) this.#visit(node + 1, one, x, y, z, count);
      return;
    }
    const { xs, ys, zs, first, end } = forest.kernel;
    const nearest = this.#nearest;
    for (let at = first[node]; at < end[node]; at++) {
      const [dx, dy, dz] = [xs[at] - x, ys[at] - y, zs[at] - z];
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared > this.#bound) continue;
      nearest.push(0, -squared);
      if (nearest.length > count + 1) nearest.pop();
      if (nearest.length > count) this.#bound = -(nearest.peekValue() as number);
    }
  }
}
