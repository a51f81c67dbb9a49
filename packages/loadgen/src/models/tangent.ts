// Places on the sphere as the fleet has them: x is the longitude and y the latitude, in units of 1e-5 degrees.

export const UNITS_A_DEGREE = 1e5;
export const RADIANS_A_UNIT = Math.PI / 180 / UNITS_A_DEGREE;

/** The Earth's mean radius, in meters. */
export const EARTH_RADIUS = 6_371_008.8;

interface Point {
  x: number;
  y: number;
}

/** East, north and up, in radii, from the center of the Earth. */
type Direction = [east: number, north: number, up: number];

/** The flat map that touches the sphere at one place. It has no seam, and serves at the poles too. */
export class Tangent {
  readonly #x: number;
  readonly #sine: number;
  readonly #cosine: number;

  constructor({ x, y }: Point) {
    this.#x = x;
    this.#sine = Math.sin(y * RADIANS_A_UNIT);
    this.#cosine = Math.cos(y * RADIANS_A_UNIT);
  }

  directionOf(x: number, y: number): Direction {
    const turn = (x - this.#x) * RADIANS_A_UNIT;
    const fromAxis = Math.cos(y * RADIANS_A_UNIT);
    const alongAxis = Math.sin(y * RADIANS_A_UNIT);
    const ahead = fromAxis * Math.cos(turn);
    return [
      fromAxis * Math.sin(turn),
      alongAxis * this.#cosine - ahead * this.#sine,
      alongAxis * this.#sine + ahead * this.#cosine,
    ];
  }

  placeAt([east, north, up]: Direction): Point {
    const ahead = up * this.#cosine - north * this.#sine;
    return {
      x: wrapLongitude(this.#x + Math.atan2(east, ahead) / RADIANS_A_UNIT),
      y: Math.atan2(up * this.#sine + north * this.#cosine, Math.hypot(east, ahead)) / RADIANS_A_UNIT,
    };
  }

  /** Meters east and north, with the true length and bearing of the shortest way there. */
  offsetOf({ x, y }: Point): Point {
    const [east, north, up] = this.directionOf(x, y);
    const aside = Math.hypot(east, north);
    const meters = EARTH_RADIUS * Math.atan2(aside, up);
    return aside > 0 ? { x: (east / aside) * meters, y: (north / aside) * meters } : { x: 0, y: meters };
  }

  /** The inverse of `offsetOf`. */
  walk(east: number, north: number): Point {
    const meters = Math.hypot(east, north);
    const aside = Math.sin(meters / EARTH_RADIUS) / (meters || 1);
    return this.placeAt([east * aside, north * aside, Math.cos(meters / EARTH_RADIUS)]);
  }
}

/** The same longitude, within ±180°. */
export function wrapLongitude(x: number): number {
  const turn = 360 * UNITS_A_DEGREE;
  return Math.abs(x) <= turn / 2 ? x : x - turn * Math.round(x / turn);
}
