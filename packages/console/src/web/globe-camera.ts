import { EARTH_RADIUS, RADIANS_A_UNIT, Tangent, UNITS_A_DEGREE, wrapLongitude } from '@kiwano/loadgen/tangent';
import type { Area } from '@kiwano/protocol';
import type { Point } from '../feed.ts';
import { Camera } from './camera.ts';
import { SPHERE } from './surface.ts';

const QUARTER_TURN = 90 * UNITS_A_DEGREE;

/** The share of the stage that the globe fills, at its smallest. */
const WHOLE_GLOBE = 0.9;

/** Near a pole, a drag turns the globe as if it held it this many pixels from the axis. */
const MIN_LEVER = 80;

/** Looks straight down on the sphere from far away, with north up. So nothing on the screen has a seam. */
export class GlobeCamera extends Camera {
  override readonly surface = SPHERE;
  #tangent = new Tangent(this.at);
  #tangentAt = this.at;

  /** In pixels. */
  get radius(): number {
    return EARTH_RADIUS * this.scale;
  }

  get showsHorizon(): boolean {
    return this.reach > EARTH_RADIUS;
  }

  override get area(): Area {
    const { x, y } = this.at;
    const angle = Math.asin(Math.min(1, this.reach / EARTH_RADIUS));
    const [minY, maxY] = [y - angle / RADIANS_A_UNIT, y + angle / RADIANS_A_UNIT];
    if (minY <= -QUARTER_TURN || maxY >= QUARTER_TURN) {
      const [minX, maxX] = [-2 * QUARTER_TURN, 2 * QUARTER_TURN];
      return { minX, maxX, minY: Math.max(minY, -QUARTER_TURN), maxY: Math.min(maxY, QUARTER_TURN) };
    }
    const half = Math.asin(Math.sin(angle) / Math.cos(y * RADIANS_A_UNIT)) / RADIANS_A_UNIT;
    return { minX: wrapLongitude(x - half), maxX: wrapLongitude(x + half), minY, maxY };
  }

  protected override get minScale(): number {
    const [left, top, right, bottom] = this.stage;
    return (WHOLE_GLOBE * Math.min(right - left, bottom - top)) / 2 / EARTH_RADIUS;
  }

  protected override flatten(x: number, y: number): Point {
    const [east, north, up] = this.#below.directionOf(x, y);
    return up < 0 ? { x: Number.NaN, y: Number.NaN } : { x: east * EARTH_RADIUS, y: north * EARTH_RADIUS };
  }

  /** Beside the globe, it is the nearest place on the horizon. */
  protected override unflatten(east: number, north: number): Point {
    const up = Math.sqrt(Math.max(0, EARTH_RADIUS ** 2 - east ** 2 - north ** 2));
    return this.#below.placeAt([east, north, up]);
  }

  protected override slide(east: number, north: number): Point {
    const { x, y } = this.at;
    const lever = Math.max(EARTH_RADIUS * Math.cos(y * RADIANS_A_UNIT), MIN_LEVER / this.scale);
    return {
      x: wrapLongitude(x + east / lever / RADIANS_A_UNIT),
      y: Math.max(-QUARTER_TURN, Math.min(QUARTER_TURN, y + north / EARTH_RADIUS / RADIANS_A_UNIT)),
    };
  }

  get #below(): Tangent {
    if (this.#tangentAt !== this.at) [this.#tangent, this.#tangentAt] = [new Tangent(this.at), this.at];
    return this.#tangent;
  }
}
