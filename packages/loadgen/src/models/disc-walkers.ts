import { type Crowd, pointInDisc, WALKING_SPEED } from './crowd.ts';

export interface Disc {
  x: number;
  y: number;
  radius: number;
}

/** An avatar that grazes its rim must still get on. */
const MIN_STRIDE = 1e-6;

/**
 * Each avatar walks straight across a disc of its own, and bounces off the rim like a billiard ball.
 * That keeps it uniformly distributed over the disc for ever, so a crowd made of any mix of discs
 * neither spreads nor gathers, however long it walks.
 */
export class DiscWalkers implements Crowd {
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly #headingX: Float64Array;
  readonly #headingY: Float64Array;
  readonly #centerX: Float64Array;
  readonly #centerY: Float64Array;
  readonly #radius: Float64Array;

  constructor(count: number, random: () => number, nextDisc: () => Disc) {
    this.count = count;
    this.x = new Float64Array(count);
    this.y = new Float64Array(count);
    this.#headingX = new Float64Array(count);
    this.#headingY = new Float64Array(count);
    this.#centerX = new Float64Array(count);
    this.#centerY = new Float64Array(count);
    this.#radius = new Float64Array(count);
    for (let index = 0; index < count; index++) {
      const disc = nextDisc();
      const [x, y] = pointInDisc(disc.radius, random);
      const heading = 2 * Math.PI * random();
      this.x[index] = disc.x + x;
      this.y[index] = disc.y + y;
      this.#headingX[index] = Math.cos(heading);
      this.#headingY[index] = Math.sin(heading);
      this.#centerX[index] = disc.x;
      this.#centerY[index] = disc.y;
      this.#radius[index] = disc.radius;
    }
  }

  advance(index: number, seconds: number): void {
    const radiusSquared = this.#radius[index] ** 2;
    let x = this.x[index] - this.#centerX[index];
    let y = this.y[index] - this.#centerY[index];
    let headingX = this.#headingX[index];
    let headingY = this.#headingY[index];
    for (let left = seconds * WALKING_SPEED; left > 0; ) {
      const outward = x * headingX + y * headingY;
      const toRim = Math.sqrt(Math.max(0, outward * outward + radiusSquared - x * x - y * y)) - outward;
      const stride = Math.min(left, Math.max(toRim, MIN_STRIDE));
      x += stride * headingX;
      y += stride * headingY;
      left -= stride;
      if (stride < toRim) break;
      const bounce = (2 * Math.max(0, x * headingX + y * headingY)) / (x * x + y * y);
      headingX -= bounce * x;
      headingY -= bounce * y;
    }
    this.x[index] = this.#centerX[index] + x;
    this.y[index] = this.#centerY[index] + y;
    this.#headingX[index] = headingX;
    this.#headingY[index] = headingY;
  }
}
