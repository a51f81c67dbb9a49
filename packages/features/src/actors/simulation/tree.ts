import type { Terrain } from './terrain.ts';

/** A leaf that takes more than this many times the aim is split, and siblings that together take less than the other are merged. */
const [SPLIT_ABOVE, MERGE_BELOW] = [1.5, 0.75];

/** A prediction binary tree is its leaves, in the order of their paths. */
export interface Leaf {
  region: number;
  /** From the root: '0' for a first half, and '1' for a second. */
  path: string;
  /** The processor time that its next step is predicted to take. */
  ms: number;
  actors: number;
}

/** One step's time is noisy, so it moves the estimate of an actor's cost only this much of the way. */
const NEWS_WEIGHT = 0.15;

/** A collection or a compilation in a leaf's step says nothing of its next. */
const MOST_SURPRISE = 1.5;

/** From a leaf's last step: how long that took, and how many actors it had. */
export function predict({ region, path, ms, actors: expected }: Leaf, tookMs: number, actors: number): Leaf {
  const expectedMs = expected > 0 && actors > 0 ? (ms * actors) / expected : tookMs;
  const newsMs = Math.min(tookMs, MOST_SURPRISE * expectedMs);
  return { region, path, ms: expectedMs + NEWS_WEIGHT * (newsMs - expectedMs), actors };
}

const isFirstOfPair = (leaf: Leaf, next: Leaf | undefined): boolean =>
  leaf.path.endsWith('0') && next?.path === `${leaf.path.slice(0, -1)}1`;

function canSplit(terrain: Terrain, { region, path }: Leaf): boolean {
  const [minColumn, minRow, maxColumn, maxRow] = terrain.boxOf(region, path);
  return (maxColumn - minColumn) * (maxRow - minRow) > 1;
}

/**
 * A master's work between two steps. It splits the slowest leaf and merges the quickest pair until all are near `aimMs`.
 * At the limit it trades a merge for a split, for as long as that lowers the variance.
 */
export function rebalance(terrain: Terrain, tree: readonly Leaf[], aimMs: number, maxLeaves: number): Leaf[] {
  const leaves = [...tree];
  for (let changes = 0; changes < 2 * maxLeaves; changes++) {
    let [slowest, slowestMs, pair, pairMs] = [-1, 0, -1, Infinity];
    for (const [index, leaf] of leaves.entries()) {
      const next = leaves[index + 1];
      if (leaf.ms > slowestMs && canSplit(terrain, leaf)) [slowest, slowestMs] = [index, leaf.ms];
      if (isFirstOfPair(leaf, next) && leaf.ms + next.ms < pairMs) [pair, pairMs] = [index, leaf.ms + next.ms];
    }
    const wanted = slowestMs > SPLIT_ABOVE * aimMs;
    // A merge adds at most half the square of its sum to the sum of squares, and a split takes half of its own square away.
    if (pairMs < MERGE_BELOW * aimMs || (wanted && leaves.length >= maxLeaves && pairMs < slowestMs)) {
      const [first, second] = leaves.slice(pair, pair + 2);
      leaves.splice(pair, 2, {
        ...first,
        path: first.path.slice(0, -1),
        ms: pairMs,
        actors: first.actors + second.actors,
      });
    } else if (wanted && leaves.length < maxLeaves) {
      const { region, path, ms, actors } = leaves[slowest];
      leaves.splice(
        slowest,
        1,
        ...['0', '1'].map((half) => ({ region, path: path + half, ms: ms / 2, actors: actors / 2 })),
      );
    } else break;
  }
  return leaves;
}
