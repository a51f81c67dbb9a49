import type { World } from '@kiwano/client';
import { type Geometry, globalNeighbors, offsetPoints, type Placed, shapeOf } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import FlatQueue from 'flatqueue';

export type Sight = Pick<World, 'geometry' | 'k' | 'range' | 'near'>;

/** For each avatar of one space, the indices of those that it must see: by links, or by the near rule. */
export function expectedViews(avatars: readonly Placed[], { geometry, k, range = Infinity, near }: Sight): number[][] {
  const linked = globalNeighbors(avatars, k, toSteps(range), geometry as Geometry);
  if (!near?.count) return linked;
  const views = linked.map((indices) => new Set(indices));
  const radius = toSteps(Math.min(range, near.radius ?? Infinity));
  for (const [one, other] of nearestPairs(avatars, near.count, radius, geometry as Geometry)) {
    views[one].add(other);
    views[other].add(one);
  }
  return views.map((view) => [...view]);
}

/** In a Delaunay triangulation, the next nearest always has an edge to the avatar itself or to a nearer one. */
function* nearestPairs(
  avatars: readonly Placed[],
  count: number,
  radius: number,
  geometry: Geometry,
): Generator<[number, number]> {
  const graph = shapeOf(geometry).createGraph();
  graph.update(offsetPoints(avatars));
  const isBeyond = graph.rangeTest(radius);
  const queuedBy = new Int32Array(avatars.length).fill(-1);
  const queue = new FlatQueue<number>();
  for (const one of avatars.keys()) {
    queue.clear();
    queuedBy[one] = one;
    for (let found = 0, last = one; found < count; found++) {
      for (const other of graph.adjacent.subarray(graph.start[last], graph.start[last + 1])) {
        if (queuedBy[other] !== one) queue.push(other, graph.squaredLength(one, other));
        queuedBy[other] = one;
      }
      const next = queue.pop();
      if (next === undefined) break;
      if (!isBeyond(one, next)) yield [one, next];
      last = next;
    }
  }
}
