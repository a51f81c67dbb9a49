import { EmptyCap } from './empty-cap.ts';
import {
  angleBetween,
  angleToBox,
  fromVector,
  QUARTER_TURN,
  RADIANS_A_STEP,
  RADIUS,
  toVector,
  type Vector,
} from './globe.ts';
import { type Axis, longAxisOf } from './long-axis.ts';
import type { Outline } from './outline.ts';
import type { Point, Points } from './points.ts';
import { SphereGraph } from './sphere-graph.ts';
import type { WorldShape } from './world-shape.ts';

const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

function barycenterOf({ x, y }: Points, slots: Int32Array): Point {
  const sum: Vector = [0, 0, 0];
  for (let i = 0; i < slots.length; i++) {
    const vector = toVector(x[slots[i]], y[slots[i]]);
    for (let axis = 0; axis < 3; axis++) sum[axis] += vector[axis];
  }
  return fromVector(...sum);
}

/** A map on which each position has its true distance and direction from the center. */
function mapAround(center: Point): (x: number, y: number) => [x: number, y: number] {
  const up = toVector(center.x, center.y);
  const east = toVector(center.x + QUARTER_TURN, 0);
  const north: Vector = [-up[2] * east[1], up[2] * east[0], up[0] * east[1] - up[1] * east[0]];
  return (longitude: number, latitude: number): [number, number] => {
    const vector = toVector(longitude, latitude);
    const [x, y] = [dot(vector, east), dot(vector, north)];
    const scale = Math.atan2(Math.hypot(x, y), dot(vector, up)) / (Math.hypot(x, y) || 1);
    return [x * scale, y * scale];
  };
}

function longAxisOnMap(points: Points, slots: Int32Array): Axis {
  const toMap = mapAround(barycenterOf(points, slots));
  const map = { x: new Float64Array(points.size), y: new Float64Array(points.size), size: points.size };
  for (const slot of slots) [map.x[slot], map.y[slot]] = toMap(points.x[slot], points.y[slot]);
  const axis = longAxisOf(map, slots);
  return (x: number, y: number): number => axis(...toMap(x, y));
}

export const SPHERE: WorldShape = {
  createGraph: (): SphereGraph => new SphereGraph(),
  createRegion: (): EmptyCap => new EmptyCap(),
  squaredDistance: (ax: number, ay: number, bx: number, by: number): number =>
    (RADIUS * angleBetween(ax, ay, bx, by)) ** 2,
  barycenterOf,
  longAxisOf: longAxisOnMap,

  distanceToOutline({ boxes }: Outline, { x, y }: Point): number {
    let least = Infinity;
    for (let at = 0; at < boxes.length; at += 4) least = Math.min(least, angleToBox(x, y, boxes, at));
    return RADIUS * least;
  },

  /** It divides a quarter turn, so that the grid has no seam, and nothing is rounded past a pole. */
  gridSteps(length: number): number {
    const least = length / (RADIUS * RADIANS_A_STEP);
    let best = QUARTER_TURN;
    for (let divisor = 1; divisor * divisor <= QUARTER_TURN; divisor++) {
      if (QUARTER_TURN % divisor !== 0) continue;
      for (const steps of [divisor, QUARTER_TURN / divisor]) if (steps >= least) best = Math.min(best, steps);
    }
    return best;
  },
};
