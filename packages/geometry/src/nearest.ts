import type { Adjacency } from './long-edges.ts';
import { hashText } from './tie-break.ts';

/** Rendezvous hashing: all who have the same members choose alike, and one that comes or goes moves only its own share. */
export function memberFor<Member extends { id: string }>(name: string, members: Iterable<Member>): Member | undefined {
  const seed = hashText(name, 0);
  return leastBy(members, ({ id }) => -hashText(id, seed));
}

/** The first item with the least score. An item whose score is `Infinity` is never chosen. */
export function leastBy<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let least = Infinity;
  for (const item of items) {
    const value = score(item);
    if (value < least) [best, least] = [item, value];
  }
  return best;
}

/** The slot nearest to some place, by a greedy walk from `from`, which cannot get stuck on a Delaunay graph. */
export function walkToNearest(
  { start, adjacent }: Adjacency,
  distanceOf: (slot: number) => number,
  from: number,
): number {
  let best = from;
  let least = distanceOf(best);
  for (let at = -1; at !== best; ) {
    at = best;
    for (let edge = start[at]; edge < start[at + 1]; edge++) {
      const distance = distanceOf(adjacent[edge]);
      if (distance < least) {
        best = adjacent[edge];
        least = distance;
      }
    }
  }
  return best;
}
