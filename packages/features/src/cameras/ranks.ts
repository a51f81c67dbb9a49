import { hashText } from '@kiwano/geometry';

// What shards and proxies must compute alike for cameras.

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
