import { LiveCrowd } from './live-crowd.ts';
import type { Side } from './side.ts';

const MOVE_INTERVAL_MS = 100;
const MOVES_PER_STATE = 50;
const STATE_BYTES = 100;

/** The standard crowd as a game plays it: ten moves a second with a heading, and a new state every 5 s. */
export class GameCrowd extends LiveCrowd {
  constructor(side: Side, count: number) {
    super(side, count, MOVE_INTERVAL_MS);
  }

  override move(index: number, x: number, y: number) {
    const avatar = this.avatars[index];
    // As precise on every side: a server that took any number would be free to round it.
    super.move(index, x, y, Math.round(1000 * Math.atan2(y - avatar.y, x - avatar.x)));
    const moves = this.trails[index].length / 3;
    if ((moves + index) % MOVES_PER_STATE !== 0) return;
    const state = String(moves).padEnd(STATE_BYTES - '""'.length, '.');
    this.side.setState(this.sockets[index], state);
  }
}
