import { HopSearch } from './hop-search.ts';
import type { Points } from './points.ts';
import { type Geometry, shapeOf } from './shape.ts';
import { offsetX, offsetY } from './tie-break.ts';

/** An avatar at a position in whole steps. */
export interface Placed {
  id: string;
  x: number;
  y: number;
}

export function offsetPoints(avatars: readonly Placed[]): Points {
  return {
    x: Float64Array.from(avatars, ({ id, x }) => x + offsetX(id)),
    y: Float64Array.from(avatars, ({ id, y }) => y + offsetY(id)),
    size: avatars.length,
  };
}

/** For each avatar, the indices of its neighbors, from one triangulation of them all. `range` is in hundredths. */
export function globalNeighbors(
  avatars: readonly Placed[],
  k: number,
  range: number = Infinity,
  geometry: Geometry = 'plane',
): number[][] {
  const graph = shapeOf(geometry).createGraph();
  graph.update(offsetPoints(avatars));
  const search = new HopSearch();
  search.reserve(avatars.length);
  const isBeyond = graph.rangeTest(range);
  return avatars.map((_, index) =>
    Array.from(search.found.subarray(1, search.byLinks(graph, index, k))).filter((other) => !isBeyond(index, other)),
  );
}
