import type { World } from '@kiwano/client';
import { shapeOf } from '@kiwano/geometry';
import { fromSteps, type Geometry, type Point, type Position, publicPosition, toSteps } from '@kiwano/protocol';

/** From whole steps to what others see of that position in this world. */
export function positionsShownIn({ geometry, positionGrid }: World): (steps: Point) => Position {
  const grid = positionGrid ? shapeOf(geometry as Geometry).gridSteps(toSteps(positionGrid)) : 1;
  const shown = (steps: number): number => fromSteps(Math.round(steps / grid) * grid);
  return ({ x, y }) => publicPosition({ x: shown(x), y: shown(y) }, geometry as Geometry);
}

export function samePosition(a: Position, b: Position): boolean {
  return 'lat' in a ? 'lat' in b && a.lat === b.lat && a.lng === b.lng : 'x' in b && a.x === b.x && a.y === b.y;
}

export function formatPosition(at: Position): string {
  return 'lat' in at ? `(lat ${at.lat}, lng ${at.lng})` : `(${at.x}, ${at.y})`;
}
