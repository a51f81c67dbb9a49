import { type Geometry, type Point, shapeOf } from '@kiwano/geometry';
import { type Candidate, freeOf } from './field.ts';

/** A replica also gets those whom its site is at most this much farther from than their own. */
const MARGIN = 1.3;

/** Of each proxy, so many of a space's strongest go to every replica, to be in reach from afar. */
const STRONGEST = 16;

/** Replicas with their sites, in order of id. One has none until it has seen a candidate. */
export type Sites = ReadonlyMap<string, Point | undefined>;

/** The replica whose area holds a position, and then those that it is near the border of. */
export function replicasAt({ x, y }: Point, sites: Sites, geometry?: Geometry): string[] {
  const shape = shapeOf(geometry);
  const gaps = Array.from(sites, ([id, site]) => ({
    id,
    gap: site ? shape.squaredDistance(x, y, site.x, site.y) : 1e30,
  }));
  gaps.sort((a, b) => a.gap - b.gap || (a.id < b.id ? -1 : 1));
  return gaps.filter(({ gap }) => gap <= MARGIN ** 2 * gaps[0].gap).map(({ id }) => id);
}

/** Deals a proxy's candidates to the replicas. `own` marks each for the one whose area it is in. */
export function dealOut<Item extends Candidate & { roaming: boolean; space?: string }>(
  candidates: Item[],
  sites: Sites,
  geometry?: Geometry,
): Map<string, (Item & { own: boolean })[]> {
  const hands = new Map<string, (Item & { own: boolean })[]>(Array.from(sites.keys(), (id) => [id, []]));
  const dealt = new Map<string | undefined, number>();
  for (const candidate of candidates.toSorted((a, b) => freeOf(b) - freeOf(a))) {
    const rank = dealt.get(candidate.space) ?? 0;
    dealt.set(candidate.space, rank + 1);
    const near = replicasAt(candidate, sites, geometry);
    for (const id of candidate.roaming || rank < STRONGEST ? sites.keys() : near)
      hands.get(id)?.push({ ...candidate, own: id === near[0] });
  }
  return hands;
}
