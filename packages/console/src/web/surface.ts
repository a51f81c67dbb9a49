import { RADIANS_A_UNIT, Tangent, UNITS_A_DEGREE, wrapLongitude } from '@kiwano/loadgen/tangent';
import { type Geometry, LIMITS } from '@kiwano/protocol';
import type { Point } from '../feed.ts';

/** A flat map round one place, in units or meters. */
type Around = Pick<Tangent, 'offsetOf' | 'walk'>;

/** What differs between the plane and the sphere. Places are in the fleet's units on both. */
export interface Surface {
  readonly geometry: Geometry;
  around(place: Point): Around;
  /** A place from which a flat map shows these well. */
  middleOf(x: Float64Array, y: Float64Array): Point;
  /** The same `x`, written so that a straight way to `other` is the short one. */
  beside(x: number, other: number): number;
  formatPlace(place: Point): string;
  formatLength(length: number): string;
}

const inWorld = (value: number): number => Math.max(-LIMITS.coordinate, Math.min(LIMITS.coordinate, value));

export const PLANE: Surface = {
  geometry: 'plane',
  around: (origin) => ({
    offsetOf: ({ x, y }) => ({ x: x - origin.x, y: y - origin.y }),
    walk: (east, north) => ({ x: inWorld(origin.x + east), y: inWorld(origin.y + north) }),
  }),
  middleOf: () => ({ x: 0, y: 0 }),
  beside: (x) => x,
  formatPlace: ({ x, y }) => `${x.toFixed(1)}, ${y.toFixed(1)}`,
  formatLength: (length) => `${length.toLocaleString('en', { maximumSignificantDigits: 3 })} units`,
};

export function formatAngle(units: number, sides: 'NS' | 'EW', decimals: number): string {
  const degrees = (Math.abs(units) / UNITS_A_DEGREE).toFixed(decimals);
  return Number(degrees) % 180 === 0 ? `${Number(degrees)}°` : `${degrees}° ${sides[units > 0 ? 0 : 1]}`;
}

export const SPHERE: Surface = {
  geometry: 'sphere',
  around: (origin) => new Tangent(origin),
  middleOf(x, y): Point {
    let [east, north, up] = [0, 0, 0];
    for (let i = 0; i < x.length; i++) {
      const fromAxis = Math.cos(y[i] * RADIANS_A_UNIT);
      east += fromAxis * Math.sin(x[i] * RADIANS_A_UNIT);
      north += Math.sin(y[i] * RADIANS_A_UNIT);
      up += fromAxis * Math.cos(x[i] * RADIANS_A_UNIT);
    }
    return new Tangent({ x: 0, y: 0 }).placeAt([east, north, up]);
  },
  beside: (x, other) => other + wrapLongitude(x - other),
  formatPlace: ({ x, y }) => `${formatAngle(y, 'NS', 5)}, ${formatAngle(wrapLongitude(x), 'EW', 5)}`,
  formatLength(meters): string {
    const [length, unit] = meters < 1000 ? [meters, 'm'] : [meters / 1000, 'km'];
    return `${length.toLocaleString('en', { maximumSignificantDigits: length < 100 ? 2 : 3 })} ${unit}`;
  },
};

export function distance(surface: Surface, from: Point, to: Point): number {
  const { x, y } = surface.around(from).offsetOf(to);
  return Math.hypot(x, y);
}

/** The place `share` of the way along the shortest path. */
export function toward(surface: Surface, from: Point, to: Point, share: number): Point {
  const around = surface.around(from);
  const { x, y } = around.offsetOf(to);
  return around.walk(x * share, y * share);
}
