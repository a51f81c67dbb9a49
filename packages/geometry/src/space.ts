import { DelaunayGraph } from './delaunay-graph.ts';
import { EmptyRegion, type Region } from './empty-region.ts';
import { type Axis, longAxisOf } from './long-axis.ts';
import type { Outline } from './outline.ts';
import { barycenterOf, type Point, type Points } from './points.ts';
import { SPHERE } from './sphere.ts';

export type Geometry = 'plane' | 'sphere';

/** All that differs between the plane and the sphere. Positions are in steps, and lengths in hundredths of a unit or meter. */
export interface Space {
  createGraph(): DelaunayGraph;
  createRegion(): Region;
  /** Of the shortest way between two positions. */
  squaredDistance(ax: number, ay: number, bx: number, by: number): number;
  /** Zero for a point that it covers. */
  distanceToOutline(outline: Outline, point: Point): number;
  /** `slots` is not empty. */
  barycenterOf(points: Points, slots: Int32Array): Point;
  /** The direction in which `slots` spread most. */
  longAxisOf(points: Points, slots: Int32Array): Axis;
  /** The spacing in steps of a grid whose cells are at least `length` high. */
  gridSteps(length: number): number;
}

const PLANE: Space = {
  createGraph: (): DelaunayGraph => new DelaunayGraph(),
  createRegion: (): Region => new EmptyRegion(),
  squaredDistance: (ax: number, ay: number, bx: number, by: number): number =>
    (ax - bx) * (ax - bx) + (ay - by) * (ay - by),
  distanceToOutline: (outline: Outline, point: Point): number => outline.distanceTo(point),
  barycenterOf,
  longAxisOf,
  gridSteps: (length: number): number => length,
};

export function spaceOf(geometry: Geometry = 'plane'): Space {
  return geometry === 'sphere' ? SPHERE : PLANE;
}
