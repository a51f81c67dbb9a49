import { internalPoint, type Position, toSteps } from '@kiwano/protocol';
import { Distribution } from './distribution.ts';

/** Over three seconds at the highest rate at which a run sends moves. */
const REMEMBERED_MOVES = 128;

interface History {
  /** A ring of x, y and the time of sending. */
  moves: Float64Array;
  count: number;
}

/**
 * Times a move from its sending to its arrival in each view. It recognises a move by its position, so
 * it adds nothing to what is sent. Where an avatar has been at one position twice, it takes the later.
 */
export class LatencyMeter {
  readonly latencyMs = new Distribution();
  /** Arrivals of moves too old to be remembered. They are slower than any in `latencyMs`. */
  forgotten = 0;
  readonly #histories = new Map<string, History>();

  sent(id: string, x: number, y: number, nowMs: number = performance.now()): void {
    let history = this.#histories.get(id);
    if (!history) {
      history = { moves: new Float64Array(3 * REMEMBERED_MOVES), count: 0 };
      this.#histories.set(id, history);
    }
    history.moves.set([x, y, nowMs], 3 * (history.count++ % REMEMBERED_MOVES));
  }

  seen(id: string, x: number, y: number, nowMs: number = performance.now()): void {
    const history = this.#histories.get(id);
    if (!history) return;
    const { moves, count } = history;
    for (let move = count - 1; move >= Math.max(0, count - REMEMBERED_MOVES); move--) {
      const at = 3 * (move % REMEMBERED_MOVES);
      if (moves[at] !== x || moves[at + 1] !== y) continue;
      this.latencyMs.record(nowMs - moves[at + 2]);
      return;
    }
    if (count > REMEMBERED_MOVES) this.forgotten++;
  }

  /** Listens to the SDK's `move`. */
  readonly onMove = (neighbor: Position & { id: string }): void => {
    const { x, y } = internalPoint(neighbor);
    this.seen(neighbor.id, toSteps(x), toSteps(y));
  };

  forget(id: string): void {
    this.#histories.delete(id);
  }
}
