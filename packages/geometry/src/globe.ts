import type { Point } from './points.ts';

// On the sphere, x is the longitude and y the latitude, in steps of 1e-7 degrees. Lengths are in centimeters.
export const QUARTER_TURN = 9e8;
export const HALF_TURN = 2 * QUARTER_TURN;
export const RADIANS_A_STEP = Math.PI / HALF_TURN;

/** The Earth's mean radius. */
export const RADIUS = 637_100_880;

/** The same longitude, within ±180°. */
export function wrap(x: number): number {
  return x > HALF_TURN ? x - 2 * HALF_TURN : x < -HALF_TURN ? x + 2 * HALF_TURN : x;
}

/** Keeps its relative precision right up to the poles. */
export function cosineOfLatitude(y: number): number {
  return Math.sin((QUARTER_TURN - Math.abs(y)) * RADIANS_A_STEP);
}

/** In radians, by the haversine formula, which is precise for the shortest ways too. */
export function angleBetween(ax: number, ay: number, bx: number, by: number): number {
  const across = Math.sin((wrap(ax - bx) * RADIANS_A_STEP) / 2);
  const up = Math.sin(((ay - by) * RADIANS_A_STEP) / 2);
  const haversine = up * up + cosineOfLatitude(ay) * cosineOfLatitude(by) * across * across;
  return 2 * Math.asin(Math.sqrt(Math.min(Math.max(haversine, 0), 1)));
}

/** From a point to the nearest of the box at `at`, which is given as in `Outline`. */
export function angleToBox(x: number, y: number, boxes: readonly number[], at: number): number {
  const [minX, minY, maxX, maxY] = [boxes[at], boxes[at + 1], boxes[at + 2], boxes[at + 3]];
  if (x >= minX && x <= maxX) return Math.max(minY - y, 0, y - maxY) * RADIANS_A_STEP;
  const side = Math.abs(wrap(x - minX)) < Math.abs(wrap(x - maxX)) ? minX : maxX;
  // The latitude at which that side's meridian comes nearest. Past a quarter turn, an end of the side is nearest.
  const foot = Math.atan2(Math.sin(y * RADIANS_A_STEP), cosineOfLatitude(y) * Math.cos((x - side) * RADIANS_A_STEP));
  if (foot > minY * RADIANS_A_STEP && foot < maxY * RADIANS_A_STEP)
    return angleBetween(x, y, side, foot / RADIANS_A_STEP);
  return Math.min(angleBetween(x, y, side, minY), angleBetween(x, y, side, maxY));
}

export type Vector = [x: number, y: number, z: number];

export function toVector(x: number, y: number): Vector {
  const cosine = cosineOfLatitude(y);
  return [cosine * Math.cos(x * RADIANS_A_STEP), cosine * Math.sin(x * RADIANS_A_STEP), Math.sin(y * RADIANS_A_STEP)];
}

/** The place that a vector of any length points to. */
export function fromVector(x: number, y: number, z: number): Point {
  return { x: Math.atan2(y, x) / RADIANS_A_STEP, y: Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS_A_STEP };
}
