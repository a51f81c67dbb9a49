import { HALF_TURN, type Point, type StepArea } from '@kiwano/geometry';
import { fromSteps } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';

export function inUnits({ minX, minY, maxX, maxY }: StepArea) {
  return { minX: fromSteps(minX), minY: fromSteps(minY), maxX: fromSteps(maxX), maxY: fromSteps(maxY) };
}

/** How far east of `from` a longitude lies. On the plane it is the plain difference. */
export function eastOf({ sphere }: Fleet, from: number, x: number) {
  return sphere ? (x - from + 4 * HALF_TURN) % (2 * HALF_TURN) : x - from;
}

export function holds(fleet: Fleet, { minX, minY, maxX, maxY }: StepArea, { x, y }: Point) {
  const east = eastOf(fleet, minX, x);
  return y >= minY && y <= maxY && east >= 0 && east <= maxX - minX + (minX > maxX ? 2 * HALF_TURN : 0);
}

/** The whole world, or the box of two of the spots, which are then on its edges, or a little more. */
export function drawArea(fleet: Fleet, spots: Point[]): StepArea {
  const { dice, sphere } = fleet;
  const [far, high] = sphere ? [HALF_TURN, HALF_TURN / 2] : [1e10, 1e10];
  if (dice.chance(0.2)) return { minX: -far, minY: -high, maxX: far, maxY: high };
  const [a, b] = [dice.pick(spots), dice.pick(spots)];
  const margin = dice.pick([0, 200, 5000]);
  const min = fleet.confine(Math.min(a.x, b.x) - margin, Math.min(a.y, b.y) - margin);
  const max = fleet.confine(Math.max(a.x, b.x) + margin, Math.max(a.y, b.y) + margin);
  const [minX, maxX] = sphere && dice.chance(0.3) ? [max.x, min.x] : [min.x, max.x];
  return { minX, minY: min.y, maxX, maxY: max.y };
}
