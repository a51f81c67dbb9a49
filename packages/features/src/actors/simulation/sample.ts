import { mix } from './records.ts';

/** Shares come in these steps, so that a sample stays the same from one look to the next. */
const SHARES_A_HALVING = 2;

/** The largest share of so many that stays within a limit. */
export const shareWithin = (limit: number, total: number): number =>
  Math.min(1, 2 ** (Math.floor(SHARES_A_HALVING * Math.log2(limit / total)) / SHARES_A_HALVING));

/** Those in a share are in every larger one. */
export const isInShare = (id: number, share: number): boolean => mix(id) < share * 2 ** 32;

/** Lowers the share until at most `limit` are left, so that a crowd thins evenly and is not cut off. */
export function thinned<Item>(
  items: Item[],
  idOf: (item: Item) => number,
  share: number,
  limit: number,
): { items: Item[]; share: number } {
  const left = items.filter((item) => isInShare(idOf(item), share));
  if (left.length <= limit) return { items: left, share };
  return thinned(left, idOf, shareWithin(limit, left.length / share), limit);
}
