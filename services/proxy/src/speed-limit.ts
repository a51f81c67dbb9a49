import type { Pose, Refusal } from '@kiwano/protocol';

/** Time that an avatar can save up, so that moves which the network delivers in a bunch are not refused. */
const SLACK_MS = 2000;

/** Holds one avatar to `--max-speed`. Each move spends the time that it takes at that speed. */
export class SpeedLimit {
  x: number;
  y: number;
  readonly #maxSpeed: number;
  /** In Unix time, since it passes from proxy to proxy. */
  #spentUntilMs: number;

  constructor(maxSpeed: number, { x, y }: Pose, spentUntilMs: number = Date.now() - SLACK_MS) {
    this.#maxSpeed = maxSpeed;
    this.x = x;
    this.y = y;
    this.#spentUntilMs = spentUntilMs;
  }

  static fromNote(maxSpeed: number, note: string): SpeedLimit {
    const [x, y, spentUntilMs] = note.split(' ').map(Number);
    return new SpeedLimit(maxSpeed, { x, y }, spentUntilMs);
  }

  /** All that another proxy needs to go on from here. */
  get note(): string {
    return `${this.x} ${this.y} ${Math.round(this.#spentUntilMs)}`;
  }

  /** Takes the move, or says why not. */
  move({ x, y }: Pose): Refusal | undefined {
    const nowMs = Date.now();
    const distance = Math.sqrt((x - this.x) ** 2 + (y - this.y) ** 2);
    // The clock may have stepped back, or be another proxy's.
    const arrivalMs = Math.min(this.#spentUntilMs, nowMs) + (1000 * distance) / this.#maxSpeed;
    if (arrivalMs > nowMs) {
      const message = `this move is faster than ${this.#maxSpeed} units a second`;
      return { code: 'too_fast', message, x: this.x, y: this.y };
    }
    this.x = x;
    this.y = y;
    this.#spentUntilMs = Math.max(arrivalMs, nowMs - SLACK_MS);
    return undefined;
  }
}
