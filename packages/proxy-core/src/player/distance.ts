import { shapeOf } from '@kiwano/geometry';
import { type Geometry, type Point, STEPS_PER_UNIT, toSteps } from '@kiwano/protocol';
import type { Session } from '../session/session.ts';

/** Between two positions in world units. It is in units, or in meters on the sphere. */
export function distanceBetween(a: Point, b: Point, geometry: Geometry): number {
  const scale = STEPS_PER_UNIT;
  return Math.sqrt(shapeOf(geometry).squaredDistance(a.x * scale, a.y * scale, b.x * scale, b.y * scale)) / scale;
}

/** From a position in world units to an avatar, in hundredths of a unit or meter. */
export function stepsTo({ x, y }: Point, session: Session, geometry: Geometry): number {
  return Math.sqrt(shapeOf(geometry).squaredDistance(toSteps(x), toSteps(y), session.x, session.y));
}
