import { hashOfName } from './name-hash.ts';
import type { Point } from './points.ts';

/** Cells of about 5 units or meters, of which 2^26 span the world. A place on the curve then fits a double. */
const CELL_STEPS = 512;
const CELLS = 2 ** 26;

/** The number of a cell along a Hilbert curve, on which any stretch covers a compact area. */
function hilbertIndex(column: number, row: number): number {
  let [x, y, index] = [column, row, 0];
  for (let half = CELLS / 2; half >= 1; half /= 2) {
    const right = x & half ? 1 : 0;
    const upper = y & half ? 1 : 0;
    index = 4 * index + ((3 * right) ^ upper);
    if (upper) continue;
    const turned = right ? ~x : x;
    x = right ? ~y : y;
    y = turned;
  }
  return index;
}

/**
 * Text that sorts the spaces by their hashes, and the points of one space, in steps, so that those which are close in
 * the order are close in the world. Without a point, it is what all keys of the space begin with.
 */
export function placeKey(space: string, point?: Point): string {
  const prefix = hashOfName(space).toString(36).padStart(7, '0');
  if (!point) return prefix;
  const cell = (steps: number): number => Math.floor(steps / CELL_STEPS) + CELLS / 2;
  return prefix + hilbertIndex(cell(point.x), cell(point.y)).toString(36).padStart(11, '0');
}
