import { type Crowd, pointInDisc, radiusFor } from './crowd.ts';

/** About one view, so that most avatars see their own flock and parts of others. */
const FLOCK_SIZE = 40;

/** Units a second: a jog. */
const FLOCK_SPEED = 3;

/** A flock's radius: cohesion is as strong as alignment at this distance from its middle. */
const FLOCK_RADIUS = 5;

/** How far an avatar strays, against the pull of its flock. This is what keeps flockmates apart. */
const WANDER = 1.5;

/** Steering overshoots on steps much longer than this. */
const MAX_STEP_SECONDS = 0.25;

/**
 * Flocks that cross one another in a round field. An avatar steers towards its flock's middle and mean
 * heading, which are kept as running sums so that a step needs no search for neighbors.
 */
export class Flocks implements Crowd {
  readonly count: number;
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly #heading: Float64Array;
  /** For each flock: its members, and the sums of their x, y, and heading's x and y. */
  readonly #sums: Float64Array;
  readonly #fieldRadius: number;
  readonly #random: () => number;

  constructor(count: number, random: () => number) {
    this.count = count;
    this.x = new Float64Array(count);
    this.y = new Float64Array(count);
    this.#heading = new Float64Array(count);
    this.#sums = new Float64Array(5 * Math.ceil(count / FLOCK_SIZE));
    this.#fieldRadius = radiusFor(count);
    this.#random = random;
    for (let first = 0; first < count; first += FLOCK_SIZE) {
      const [flockX, flockY] = pointInDisc(this.#fieldRadius, random);
      const heading = 2 * Math.PI * random();
      for (let index = first; index < Math.min(count, first + FLOCK_SIZE); index++) {
        const [x, y] = pointInDisc(FLOCK_RADIUS, random);
        this.x[index] = flockX + x;
        this.y[index] = flockY + y;
        this.#heading[index] = heading + random() - 0.5;
        this.#tally(index, 1);
      }
    }
  }

  advance(index: number, seconds: number): void {
    for (let left = seconds; left > 0; left -= MAX_STEP_SECONDS) this.#step(index, Math.min(left, MAX_STEP_SECONDS));
  }

  #step(index: number, seconds: number): void {
    const sums = this.#sums;
    const at = 5 * Math.floor(index / FLOCK_SIZE);
    const members = sums[at];
    const x = this.x[index];
    const y = this.y[index];
    const homeward = Math.hypot(x, y) > this.#fieldRadius ? 1 / this.#fieldRadius : 0;
    const pullX = (sums[at + 1] / members - x) / FLOCK_RADIUS + sums[at + 3] / members - x * homeward;
    const pullY = (sums[at + 2] / members - y) / FLOCK_RADIUS + sums[at + 4] / members - y * homeward;
    const turn = Math.sin(Math.atan2(pullY, pullX) - this.#heading[index]);
    this.#tally(index, -1);
    this.#heading[index] += turn * seconds + (this.#random() - 0.5) * WANDER * Math.sqrt(seconds);
    this.x[index] += FLOCK_SPEED * seconds * Math.cos(this.#heading[index]);
    this.y[index] += FLOCK_SPEED * seconds * Math.sin(this.#heading[index]);
    this.#tally(index, 1);
  }

  #tally(index: number, sign: 1 | -1): void {
    const at = 5 * Math.floor(index / FLOCK_SIZE);
    this.#sums[at] += sign;
    this.#sums[at + 1] += sign * this.x[index];
    this.#sums[at + 2] += sign * this.y[index];
    this.#sums[at + 3] += sign * Math.cos(this.#heading[index]);
    this.#sums[at + 4] += sign * Math.sin(this.#heading[index]);
  }
}
