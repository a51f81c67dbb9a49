import { type Crowd, pointInDisc, radiusFor } from './crowd.ts';

/** Units a second: a run. */
const RUSH_SPEED = 5;

/** Avatars a square unit at the event: shoulder to shoulder. */
const EVENT_DENSITY = 4;

/** The crowd stays whole at the event, and then at home, for at least this long. */
const STAY_SECONDS = 3;

/** Everyone runs from an even spread to one place, stands there packed, runs home, and starts again. */
export class FlashCrowd implements Crowd {
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly #homeX: Float64Array;
  readonly #homeY: Float64Array;
  readonly #spotX: Float64Array;
  readonly #spotY: Float64Array;
  readonly #clock: Float64Array;
  readonly #legSeconds: number;

  constructor(count: number, random: () => number) {
    const radius = radiusFor(count);
    const eventRadius = radiusFor(count, EVENT_DENSITY);
    // Off centre, so that the crowd falls on some shards more than on others.
    const [eventX, eventY] = pointInDisc(radius / 2, random);
    this.count = count;
    this.#homeX = new Float64Array(count);
    this.#homeY = new Float64Array(count);
    this.#spotX = new Float64Array(count);
    this.#spotY = new Float64Array(count);
    this.#clock = new Float64Array(count);
    this.#legSeconds = (radius + Math.hypot(eventX, eventY) + eventRadius) / RUSH_SPEED + STAY_SECONDS;
    for (let index = 0; index < count; index++) {
      [this.#homeX[index], this.#homeY[index]] = pointInDisc(radius, random);
      const [x, y] = pointInDisc(eventRadius, random);
      this.#spotX[index] = eventX + x;
      this.#spotY[index] = eventY + y;
    }
    this.x = this.#homeX.slice();
    this.y = this.#homeY.slice();
  }

  advance(index: number, seconds: number): void {
    this.#clock[index] = (this.#clock[index] + seconds) % (2 * this.#legSeconds);
    const clock = this.#clock[index];
    const wayX = this.#spotX[index] - this.#homeX[index];
    const wayY = this.#spotY[index] - this.#homeY[index];
    const covered = Math.min(1, ((clock % this.#legSeconds) * RUSH_SPEED) / (Math.hypot(wayX, wayY) || 1));
    const fromHome = clock < this.#legSeconds ? covered : 1 - covered;
    this.x[index] = this.#homeX[index] + fromHome * wayX;
    this.y[index] = this.#homeY[index] + fromHome * wayY;
  }
}
