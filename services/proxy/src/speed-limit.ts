import { spaceOf } from '@kiwano/geometry';
import { type Geometry, type Pose, publicPosition, type Refusal, STEPS_PER_UNIT } from '@kiwano/protocol';

/** Time that an avatar can save up, so that moves which the network delivers in a bunch are not refused. */
const SLACK_MS = 2000;

/** Holds one avatar to `--max-speed`. Each move spends the time that it takes at that speed. */
export class SpeedLimit {
  x: number;
  y: number;
  readonly #maxSpeed: number;
  readonly #geometry: Geometry;
  /** In Unix time, since it passes from proxy to proxy. */
  #spentUntilMs: number;

  constructor(
    maxSpeed: number,
    { x, y }: Pose,
    geometry: Geometry = 'plane',
    spentUntilMs: number = Date.now() - SLACK_MS,
  ) {
    this.#geometry = geometry;
    this.#maxSpeed = maxSpeed;
    this.x = x;
    this.y = y;
    this.#spentUntilMs = spentUntilMs;
  }

  static fromNote(maxSpeed: number, note: string, geometry?: Geometry): SpeedLimit {
    const [x, y, spentUntilMs] = note.split(' ').map(Number);
    return new SpeedLimit(maxSpeed, { x, y }, geometry, spentUntilMs);
  }

  /** All that another proxy needs to go on from here. */
  get note(): string {
    return `${this.x} ${this.y} ${Math.round(this.#spentUntilMs)}`;
  }

  /** Takes the move, or says why not. */
  move({ x, y }: Pose): Refusal | undefined {
    const nowMs = Date.now();
    const distance = this.#distanceTo(x, y);
    // The clock may have stepped back, or be another proxy's.
    const arrivalMs = Math.min(this.#spentUntilMs, nowMs) + (1000 * distance) / this.#maxSpeed;
    if (arrivalMs > nowMs) {
      const unit = this.#geometry === 'sphere' ? 'meters' : 'units';
      const message = `this move is faster than ${this.#maxSpeed} ${unit} a second`;
      return { code: 'too_fast', message, ...publicPosition({ x: this.x, y: this.y }, this.#geometry) };
    }
    this.x = x;
    this.y = y;
    this.#spentUntilMs = Math.max(arrivalMs, nowMs - SLACK_MS);
    return undefined;
  }

  #distanceTo(x: number, y: number): number {
    const scale = STEPS_PER_UNIT;
    const squared = spaceOf(this.#geometry).squaredDistance(this.x * scale, this.y * scale, x * scale, y * scale);
    return Math.sqrt(squared) / scale;
  }
}
