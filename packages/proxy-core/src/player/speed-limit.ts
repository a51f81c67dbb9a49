import { type Geometry, type Point, publicPosition, type Refusal } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import { distanceBetween } from './distance.ts';

/** Time that an avatar can save up, so that moves which the network delivers in a bunch are not refused. */
const SLACK_MS = 2000;

/** All that another proxy needs to go on from here. The time is Unix time for that reason. */
export interface SpeedState extends Point {
  spentUntilMs: number;
}

/** Holds one avatar to `--max-speed`. Each move spends the time that it takes at that speed. */
export class SpeedLimit {
  readonly state: SpeedState;
  readonly #maxSpeed: number;
  readonly #geometry: Geometry;
  readonly #clock: Clock;

  constructor(maxSpeed: number, geometry: Geometry, clock: Clock, from: Point & { spentUntilMs?: number }) {
    this.#maxSpeed = maxSpeed;
    this.#geometry = geometry;
    this.#clock = clock;
    this.state = { x: from.x, y: from.y, spentUntilMs: from.spentUntilMs ?? clock.unixMs() - SLACK_MS };
  }

  /** At no cost. */
  placeAt({ x, y }: Point): void {
    this.state.x = x;
    this.state.y = y;
  }

  /** Why the move would be refused, if it would. */
  check(to: Point): Refusal | undefined {
    const nowMs = this.#clock.unixMs();
    return this.#arrivalMs(to, nowMs) > nowMs ? this.#refusal() : undefined;
  }

  /** Takes the move, or says why not. */
  move(to: Point): Refusal | undefined {
    const nowMs = this.#clock.unixMs();
    const arrivalMs = this.#arrivalMs(to, nowMs);
    if (arrivalMs > nowMs) return this.#refusal();
    this.placeAt(to);
    this.state.spentUntilMs = Math.max(arrivalMs, nowMs - SLACK_MS);
    return undefined;
  }

  #arrivalMs(to: Point, nowMs: number): number {
    const { state } = this;
    // The clock may have stepped back, or be another proxy's.
    return Math.min(state.spentUntilMs, nowMs) + (1000 * distanceBetween(state, to, this.#geometry)) / this.#maxSpeed;
  }

  #refusal(): Refusal {
    const { x, y } = this.state;
    const unit = this.#geometry === 'sphere' ? 'meters' : 'units';
    const message = `this move is faster than ${this.#maxSpeed} ${unit} a second`;
    return { code: 'too_fast', message, ...publicPosition({ x, y }, this.#geometry) };
  }
}
