// On the sphere users speak of degrees. Inside the fleet all is `x` and `y`, in units of 1e-5 degrees there.
import { fromSteps, toSteps } from './wire.ts';

export type Geometry = 'plane' | 'sphere';

export interface Point {
  x: number;
  y: number;
}

export interface LatLng {
  lat: number;
  lng: number;
}

/** In the public form of either geometry. */
export type Position = Point | LatLng;

/** On the sphere, one with `minX` above `maxX` crosses 180 degrees. */
export interface Area {
  minX: number;
  minY: number;
  maxX: number;
  maxY: number;
}

export interface LatLngArea {
  minLat: number;
  minLng: number;
  maxLat: number;
  maxLng: number;
}

export type AreaOf<At> = At extends LatLng ? LatLngArea : Area;

export const STEPS_PER_DEGREE = 1e7;

export function degreesToSteps(degrees: number): number {
  // Adding zero turns -0 into 0.
  return Math.round(degrees * STEPS_PER_DEGREE) + 0;
}

const toUnits = (degrees: number): number => fromSteps(degreesToSteps(degrees));
const toDegrees = (units: number): number => toSteps(units) / STEPS_PER_DEGREE;

/** The position alone. `geometry` decides for one that has both pairs of fields. */
export function internalPoint(position: Position, geometry: Geometry = 'x' in position ? 'plane' : 'sphere'): Point {
  const { x, y, lat, lng } = position as Point & LatLng;
  return geometry === 'sphere' ? { x: toUnits(lng), y: toUnits(lat) } : { x, y };
}

/** It keeps the other fields. */
export function publicPosition<Placed extends Point>(
  placed: Placed,
  geometry: Geometry = 'plane',
): Omit<Placed, keyof Point> & Position {
  if (geometry === 'plane') return placed;
  const { x, y, ...rest } = placed;
  return { lat: toDegrees(y), lng: toDegrees(x), ...rest };
}

export function internalArea(area: Area | LatLngArea, geometry: Geometry = 'minX' in area ? 'plane' : 'sphere'): Area {
  const { minX, minY, maxX, maxY, minLat, minLng, maxLat, maxLng } = area as Area & LatLngArea;
  if (geometry === 'plane') return { minX, minY, maxX, maxY };
  return { minX: toUnits(minLng), minY: toUnits(minLat), maxX: toUnits(maxLng), maxY: toUnits(maxLat) };
}

export function publicArea({ minX, minY, maxX, maxY }: Area, geometry: Geometry = 'plane'): Area | LatLngArea {
  if (geometry === 'plane') return { minX, minY, maxX, maxY };
  return { minLat: toDegrees(minY), minLng: toDegrees(minX), maxLat: toDegrees(maxY), maxLng: toDegrees(maxX) };
}
