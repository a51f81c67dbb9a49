import { hashText } from '@kiwano/geometry';
import { STEPS_PER_DEGREE } from '@kiwano/protocol';
import type { StepArea } from './generated/kiwano/v1/lookout.ts';

// What shards and proxies must compute alike for cameras and the far crowd.

export const HALF_TURN: number = 180 * STEPS_PER_DEGREE;

/** The cells along a side of a `Tile`. */
export const TILE_CELLS = 32;

/** With so many ranks to each halving of a sample, one step drops a sixth of it. */
const RANKS_A_HALVING = 4;

const RANK_SEED = 0x5a3c9e17;

/** A number from 0 to 128 that depends on the id alone. A sample is everybody from some rank on. */
export function rankOf(id: string): number {
  return Math.floor(RANKS_A_HALVING * (32 - Math.log2((hashText(id, RANK_SEED) >>> 0) + 1)));
}

/** The share of all ids that have this rank or a higher one. */
export function shareFrom(rank: number): number {
  return 2 ** (-rank / RANKS_A_HALVING);
}

/** The least rank from which on `counts`, which is by rank, holds at most `limit`. */
export function leastRankWithin(counts: readonly number[], limit: number): number {
  let rank = counts.length;
  for (let sum = 0; rank > 0; rank--) {
    sum += counts[rank - 1];
    if (sum > limit) break;
  }
  return rank;
}

export function addToRank(counts: number[], rank: number, count: number): void {
  while (counts.length <= rank) counts.push(0);
  counts[rank] += count;
}

export function areaHolds({ minX, minY, maxX, maxY }: StepArea, x: number, y: number): boolean {
  return y >= minY && y <= maxY && (minX <= maxX ? x >= minX && x <= maxX : x >= minX || x <= maxX);
}

/** `box` does not cross 180 degrees. */
export function areaMeets({ minX, minY, maxX, maxY }: StepArea, box: StepArea): boolean {
  if (box.maxY < minY || box.minY > maxY) return false;
  return minX <= maxX ? box.maxX >= minX && box.minX <= maxX : box.maxX >= minX || box.minX <= maxX;
}
