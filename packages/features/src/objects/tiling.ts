import { type Geometry, RADIUS, toVector, type Vector } from '@kiwano/geometry';
import { prefixIn, prefixOf, SPOT_DIGITS } from './names.ts';

/** With the finest cubes so wide, a spot's digits span the whole plane. */
const FINEST_STEPS = 2 ** 9;
const HALF_SPAN = FINEST_STEPS * 2 ** (SPOT_DIGITS - 1);

const sideAt = (depth: number): number => FINEST_STEPS * 2 ** (SPOT_DIGITS - depth);

function nameOf(column: number, row: number, layer: number, depth: number): string {
  const digits: number[] = [];
  for (let bit = depth - 1; bit >= 0; bit--)
    digits.push(48 + ((column >> bit) & 1) + 2 * ((row >> bit) & 1) + 4 * ((layer >> bit) & 1));
  return String.fromCharCode(...digits);
}

export function squaredGap(a: Readonly<Vector>, b: Readonly<Vector>): number {
  return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
}

/**
 * The world as an octree, in which the plane lies flat and the sphere has neither seam nor poles. A **spot** is a space's
 * prefix and the path to the finest cube, one octal digit a level. A **tile** is the beginning of a spot. Spots are
 * stored, and tiles are not, so the range can change.
 */
export class Tiling {
  /** The digits of a tile, which is at least as wide as the range. */
  readonly depth: number;
  readonly #sphere: boolean;

  /** `range` is in hundredths of a unit or meter. */
  constructor(geometry: Geometry | undefined, range: number) {
    this.#sphere = geometry === 'sphere';
    const levelsUp = Math.ceil(Math.log2(Math.max(1, range / FINEST_STEPS)));
    this.depth = Math.max(1, SPOT_DIGITS - levelsUp);
  }

  /** Of a position in steps. Straight lines between such points are in the same order as distances. */
  pointOf(x: number, y: number): Vector {
    if (!this.#sphere) return [x, y, 0];
    const [a, b, c] = toVector(x, y);
    return [a * RADIUS, b * RADIUS, c * RADIUS];
  }

  /** The straight line that spans a distance. */
  chordOf(distance: number): number {
    if (!this.#sphere) return distance;
    return distance >= Math.PI * RADIUS ? 2.001 * RADIUS : 2 * RADIUS * Math.sin(distance / (2 * RADIUS));
  }

  spotOf(x: number, y: number, space?: string): string {
    const [column, row, layer] = this.pointOf(x, y).map((along) => Math.floor((along + HALF_SPAN) / FINEST_STEPS));
    return prefixOf(space) + nameOf(column, row, layer, SPOT_DIGITS);
  }

  /** Of a tile of any depth. */
  centerOf(tile: string): Vector {
    const center: Vector = [0, 0, 0];
    const path = tile.slice(prefixIn(tile).length);
    for (let level = 0; level < path.length; level++) {
      const quarter = sideAt(level) / 4;
      for (let axis = 0; axis < 3; axis++) center[axis] += (path.charCodeAt(level) >> axis) & 1 ? quarter : -quarter;
    }
    if (!this.#sphere) center[2] = 0;
    return center;
  }

  /** The tiles that hold whatever is within a chord of a point. */
  around(point: Readonly<Vector>, chord: number, space?: string): string[] {
    const prefix = prefixOf(space);
    const side = sideAt(this.depth);
    const cell = (along: number): number =>
      Math.max(0, Math.min(Math.floor((along + HALF_SPAN) / side), 2 ** this.depth - 1));
    const gap = (index: number, along: number): number =>
      Math.max(0, Math.abs((index + 0.5) * side - HALF_SPAN - along) - side / 2);
    const [x, y, z] = point;
    const height = this.#sphere ? chord : 0;
    const tiles: string[] = [];
    for (let column = cell(x - chord); column <= cell(x + chord); column++)
      for (let row = cell(y - chord); row <= cell(y + chord); row++)
        for (let layer = cell(z - height); layer <= cell(z + height); layer++) {
          if (Math.hypot(gap(column, x), gap(row, y), gap(layer, z)) > chord) continue;
          const gaps = [gap(column, 0), gap(row, 0), gap(layer, 0)];
          const meetsSurface =
            Math.hypot(...gaps) <= RADIUS + 1 && Math.hypot(...gaps.map((near) => near + side)) >= RADIUS - 1;
          if (!this.#sphere || meetsSurface) tiles.push(prefix + nameOf(column, row, layer, this.depth));
        }
    return tiles;
  }
}
