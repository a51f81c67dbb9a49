import { encodeClientMessage, fromSteps } from '@kiwano/protocol';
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
    const [avatar, trail, socket] = [this.avatars[index], this.trails[index], this.sockets[index]];
    const heading = Math.atan2(y - avatar.y, x - avatar.x);
    Object.assign(avatar, { x, y });
    const moves = trail.push(performance.now(), x, y) / 3;
    socket.send(encodeClientMessage({ type: 'move', x: fromSteps(x), y: fromSteps(y), heading }));
    if ((moves + index) % MOVES_PER_STATE !== 0) return;
    const state = String(moves).padEnd(STATE_BYTES - '""'.length, '.');
    socket.send(encodeClientMessage({ type: 'state', state }));
  }
}
