import type { Avatar } from '@kiwano/client';
import { ClientFrame, ServerRecord } from '@kiwano/protocol';
import { WebSocket } from 'ws';

interface Absence {
  /** Present from a pause or a drop until the player is served again. */
  sinceMs?: number;
  /** Its next update comes from the new proxy. */
  arrived?: boolean;
  /** All its pauses and drops together. */
  awayMs: number;
  moved?: boolean;
}

/**
 * Times the players of this process while they change proxies: from the moment at which one holds its requests, or loses
 * its connection, until its first update from the new proxy. The SDK tells of no relocation, so this reads its sockets.
 * Create it before they connect, each with an id.
 */
export class Absences {
  drops = 0;
  readonly #byId = new Map<string, Absence>();
  readonly #ids = new WeakMap<WebSocket, string>();
  readonly #send = WebSocket.prototype.send;

  constructor() {
    const absences = this;
    WebSocket.prototype.send = function (frame, ...rest) {
      if (frame[0] === ClientFrame.json) absences.#sent(this, JSON.parse(Buffer.from(frame).toString('utf8', 1)));
      return absences.#send.call(this, frame, ...rest);
    };
  }

  /** Those who are away now. */
  get away() {
    return [...this.#byId.values()].filter(({ sinceMs }) => sinceMs !== undefined).length;
  }

  /** Of each player who is on another proxy by now. */
  get timesMs() {
    return [...this.#byId.values()].flatMap(({ moved, awayMs }) => (moved ? awayMs : []));
  }

  follow(player: Avatar) {
    const absence: Absence = { awayMs: 0 };
    this.#byId.set(player.id, absence);
    player.on('drop', () => {
      this.drops++;
      absence.sinceMs ??= performance.now();
      absence.arrived = false;
    });
    // One who had to join anew has lost its avatar, and stays away.
    player.on('reconnect', ({ resumed }) => (absence.arrived = resumed));
    player.on('update', () => {
      if (!absence.arrived) return;
      absence.moved = true;
      this.#end(absence);
    });
  }

  stop() {
    WebSocket.prototype.send = this.#send;
  }

  #sent(socket: WebSocket, { type, id, step }) {
    if (type === 'join') this.#ids.set(socket, id);
    const absence = this.#byId.get(this.#ids.get(socket));
    if (!absence || type !== 'relocate') return;
    if (step === 'pause') absence.sinceMs ??= performance.now();
    else if (step === 'stay' && absence.sinceMs !== undefined) this.#end(absence);
    else if (step === 'switch')
      socket.once('message', ([record]) => (absence.arrived = record === ServerRecord.welcome));
  }

  #end(absence: Absence) {
    absence.awayMs += performance.now() - (absence.sinceMs as number);
    absence.sinceMs = absence.arrived = undefined;
  }
}
