import { cosineOfLatitude, QUARTER_TURN, RADIANS_A_STEP, RADIUS, wrap } from './globe.ts';
import type { Points } from './points.ts';

/** The projection's pole is on the equator here: in the open Pacific, and between two steps, where nobody can stand. */
export const POLE_X = -1_234_567_890.5;

/** Twice the largest offset, so that an avatar on a pole of the Earth stays on its own side. */
const HIGHEST = QUARTER_TURN - 1 / 32;

interface Columns {
  x: Float64Array;
  y: Float64Array;
  size: number;
}

const noColumns = (): Columns => ({ x: new Float64Array(0), y: new Float64Array(0), size: 0 });

function enlarged(column: Float64Array, length: number): Float64Array {
  const larger = new Float64Array(length).fill(Number.NaN);
  larger.set(column);
  return larger;
}

/** Follows points on the sphere with their stereographic images, among which circles stay circles. */
export class Projection {
  readonly plane = noColumns();
  /** Longitude and latitude, with the offset as long from east to west as from north to south. */
  readonly surface = noColumns();
  readonly #source = noColumns();
  /** Three numbers a slot: a unit vector, whose first axis goes through the projection's pole. */
  #vectors: Float64Array = new Float64Array(0);

  follow({ x, y, size }: Points): void {
    if (size > this.plane.x.length) this.#grow(size + (size >> 2) + 16);
    const source = this.#source;
    this.plane.size = this.surface.size = size;
    for (let slot = 0; slot < size; slot++) {
      if (x[slot] === source.x[slot] && y[slot] === source.y[slot]) continue;
      source.x[slot] = x[slot];
      source.y[slot] = y[slot];
      if (Number.isNaN(x[slot])) this.plane.x[slot] = this.surface.x[slot] = Number.NaN;
      else this.#project(slot, x[slot], y[slot]);
    }
  }

  /** Of the straight line through the Earth, in centimeters. It orders pairs as the way round does. */
  squaredChord(a: number, b: number): number {
    const vectors = this.#vectors;
    const dx = vectors[3 * a] - vectors[3 * b];
    const dy = vectors[3 * a + 1] - vectors[3 * b + 1];
    const dz = vectors[3 * a + 2] - vectors[3 * b + 2];
    return (dx * dx + dy * dy + dz * dz) * RADIUS * RADIUS;
  }

  /** In centimeters from the Earth's center. */
  embed(slot: number, out: Float64Array, at: number): void {
    for (let axis = 0; axis < 3; axis++) out[at + axis] = RADIUS * this.#vectors[3 * slot + axis];
  }

  #project(slot: number, x: number, y: number): void {
    const wholeX = Math.floor(x + 0.5);
    const wholeY = Math.floor(y + 0.5);
    const latitude = Math.min(Math.max(wholeY, -HIGHEST), HIGHEST) + (y - wholeY);
    const cosine = cosineOfLatitude(latitude);
    const longitude = wrap(wholeX + (x - wholeX) / cosine);
    this.surface.x[slot] = longitude;
    this.surface.y[slot] = latitude;
    const turn = wrap(longitude - POLE_X) * RADIANS_A_STEP;
    const toPole = cosine * Math.cos(turn);
    const east = cosine * Math.sin(turn);
    const north = Math.sin(latitude * RADIANS_A_STEP);
    this.#vectors[3 * slot] = toPole;
    this.#vectors[3 * slot + 1] = east;
    this.#vectors[3 * slot + 2] = north;
    // This is 1 / (1 - toPole), without the cancellation near the pole.
    const scale = 2 / ((toPole - 1) * (toPole - 1) + east * east + north * north);
    this.plane.x[slot] = east * scale;
    this.plane.y[slot] = north * scale;
  }

  #grow(slots: number): void {
    for (const columns of [this.plane, this.surface, this.#source]) {
      columns.x = enlarged(columns.x, slots);
      columns.y = enlarged(columns.y, slots);
    }
    this.#vectors = enlarged(this.#vectors, 3 * slots);
  }
}
