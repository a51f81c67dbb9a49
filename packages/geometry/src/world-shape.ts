import type { DelaunayGraph } from './delaunay-graph.ts';
import type { Region } from './empty-region.ts';
import type { Axis } from './long-axis.ts';
import type { Outline } from './outline.ts';
import type { Point, Points } from './points.ts';

/** All that differs between the plane and the sphere. Positions are in steps, and lengths in hundredths of a unit or meter. */
export interface WorldShape {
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
