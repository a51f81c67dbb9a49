import { DelaunayGraph } from './delaunay-graph.ts';
import { EmptyRegion, type Region } from './empty-region.ts';
import { longAxisOf } from './long-axis.ts';
import type { Outline } from './outline.ts';
import { barycenterOf, type Point } from './points.ts';
import { SPHERE } from './sphere.ts';
import type { WorldShape } from './world-shape.ts';

export type Geometry = 'plane' | 'sphere';

const PLANE: WorldShape = {
  createGraph: (): DelaunayGraph => new DelaunayGraph(),
  createRegion: (): Region => new EmptyRegion(),
  squaredDistance: (ax: number, ay: number, bx: number, by: number): number =>
    (ax - bx) * (ax - bx) + (ay - by) * (ay - by),
  distanceToOutline: (outline: Outline, point: Point): number => outline.distanceTo(point),
  barycenterOf,
  longAxisOf,
  gridSteps: (length: number): number => length,
};

export function shapeOf(geometry: Geometry = 'plane'): WorldShape {
  return geometry === 'sphere' ? SPHERE : PLANE;
}
