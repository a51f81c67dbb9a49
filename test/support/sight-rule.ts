import { type Geometry, offsetPoints, shapeOf } from '@kiwano/geometry';
import { bruteForceNeighbors } from './brute-force.ts';
import { bruteForceOnSphere } from './brute-force-sphere.ts';
import type { Member } from './lockstep.ts';

export interface Flags {
  geometry?: Geometry;
  k: number;
  range?: number;
  nearCount?: number;
  nearRadius?: number;
}

export const spaceOf = ({ space }: Pick<Member, 'space'>) => space?.name ?? 'default';

export function isFiltered(viewer: Member, other: Member) {
  if (viewer.blocked?.includes(other.id) || other.blocked?.includes(viewer.id)) return true;
  return !!other.visibleTo && !other.visibleTo.some((group) => viewer.groups?.includes(group));
}

/** The ids that each avatar must see once nobody moves, by trying every pair. Performers are left undefined. */
export function viewsByBruteForce(avatars: Member[], flags: Flags, linksOf = linksByBruteForce) {
  const views = new Map<string, string[]>();
  for (const name of new Set(avatars.map(spaceOf))) {
    const members = avatars.filter((avatar) => spaceOf(avatar) === name);
    const { k = flags.k, range = flags.range, nearCount, nearRadius } = members[0].space ?? {};
    const near = nearCount === undefined ? flags : { nearCount, nearRadius };
    // Only lengths are taken from the product, since the tie-break offsets must be the same.
    const metric = shapeOf(flags.geometry).createGraph();
    metric.follow(offsetPoints(members));
    const beyond = (limit?: number) => (limit === undefined ? () => false : metric.rangeTest(Math.round(100 * limit)));
    const seen = members.map(() => new Set<number>());

    const linked = [...members.keys()].filter((index) => !members[index].featured);
    const links = linksOf(
      linked.map((index) => members[index]),
      k,
      flags.geometry,
    );
    for (const [place, others] of links.entries()) for (const other of others) seen[linked[place]].add(linked[other]);

    const players = near.nearCount ? [...members.keys()].filter((index) => !members[index].background) : [];
    for (const a of players) {
      const others = players.filter((b) => b !== a && !beyond(near.nearRadius)(a, b));
      const lengths = others.map((b) => metric.squaredLength(a, b));
      const reach = lengths.toSorted((p, q) => p - q)[near.nearCount - 1] ?? Infinity;
      for (const b of others.filter((_, place) => lengths[place] <= reach)) {
        seen[a].add(b);
        seen[b].add(a);
      }
    }

    for (const index of linked) {
      const viewer = members[index];
      const isSeen = (other: Member, at: number) =>
        (seen[index].has(at) && !beyond(range)(index, at)) || other.featured || viewer.pinned?.includes(other.id);
      const visible = members.filter(
        (other, at) => other !== viewer && isSeen(other, at) && !isFiltered(viewer, other),
      );
      views.set(viewer.id, visible.map(({ id }) => id).sort());
    }
  }
  return views;
}

function linksByBruteForce(avatars: Member[], k: number, geometry?: Geometry): number[][] {
  return (geometry === 'sphere' ? bruteForceOnSphere : bruteForceNeighbors)(avatars, k);
}
