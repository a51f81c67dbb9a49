import { CloseCode, type ServerMessage } from '@kiwano/protocol';
import type { Fleet } from './fleet.ts';
import type { Socket } from './socket.ts';
import { Wire } from './wire.ts';

/** As the SDK waits for a welcome once the old proxy has closed. */
const WELCOME_LIMIT_MS = 8000;

/** Longer than a claim can be on its way to the registry. */
const CLAIM_MS = 2100;

interface Mover {
  /** The join of a standby. Undefined if it is to stay, or a later login of its id has begun. */
  greeting(): object | undefined;
  relocated(welcome: Extract<ServerMessage, { type: 'welcome' }>): void;
}

/** A client's part in one attempt to move to another proxy. Each of its steps takes a while. */
export class Relocation {
  /** From the pause until what was kept has been sent. */
  kept: object[] | undefined;
  over = false;
  readonly #fleet: Fleet;
  readonly #socket: Socket;
  readonly #mover: Mover;
  readonly #old: Wire;
  #standby: Wire | undefined;
  #mayClaim = false;
  #lastStepMs = 0;

  constructor(fleet: Fleet, socket: Socket, mover: Mover) {
    this.#fleet = fleet;
    this.#socket = socket;
    this.#mover = mover;
    this.#old = socket.wire;
    this.#soon(() => {
      const proxy = fleet.dice.pick(fleet.proxies.filter((other) => other.running && other !== socket.proxy));
      const greeting = mover.greeting();
      if (this.over || !proxy || !greeting) return this.stay();
      this.#standby = new Wire(proxy, this.#old.binary, socket);
      this.#standby.send({ ...greeting, standby: true });
    });
  }

  /** A client does not join again while its own switch may still take the avatar. */
  get mayClaim() {
    return this.#mayClaim && this.#standby.proxy.alive;
  }

  /** Returns false for what is no part of the relocation. */
  take(message: ServerMessage, wire: Wire) {
    if (wire === this.#old ? message.type !== 'relocate' : this.over) return false;
    if (this.over) return true;
    if (!this.#socket.connected) this.stay();
    else if (message.type === 'welcome') this.#arrive(message);
    else if (message.type !== 'relocate' || message.step === 'stay') this.stay();
    else if (message.step === 'switch') this.#soon(() => this.#switch(message));
    else {
      if (message.step === 'pause') this.kept = [];
      this.#soon(() => this.#old.send(message));
    }
    return true;
  }

  /** Returns false if the client must take it as the end of its connection. */
  closed(code: number, wire: Wire) {
    if (this.over) return wire !== this.#socket.wire;
    const awaitsWelcome = wire === this.#old && code === CloseCode.relocated;
    if (awaitsWelcome) this.#fleet.time.after(WELCOME_LIMIT_MS, () => this.stay());
    else this.stay();
    return awaitsWelcome || wire !== this.#old;
  }

  stay() {
    if (this.over) return;
    this.over = true;
    if (!this.#old.open) this.#socket.open = false;
    const standby = this.#standby;
    if (standby) standby.open = false;
    this.#soon(() => {
      standby?.hangUp(false);
      standby?.proxy.step(() => this.#fleet.time.after(CLAIM_MS, () => (this.#mayClaim = false)));
      this.#old.send({ type: 'relocate', step: 'stay' });
      this.#sendKept();
    });
  }

  #switch(step: object) {
    if (this.over || !this.#socket.connected || !this.#mover.greeting()) return this.stay();
    this.#mayClaim = true;
    this.#standby.send(step);
  }

  #arrive(welcome) {
    this.over = true;
    this.#mayClaim = this.#old.open = false;
    this.#socket.wire = this.#standby;
    this.#mover.relocated(welcome);
    this.#soon(() => {
      this.#old.hangUp(false);
      this.#sendKept();
    });
  }

  #sendKept() {
    // Sending one can cause another.
    while (this.kept?.length) this.#socket.wire.send(this.kept.shift());
    this.kept = undefined;
  }

  /** In order, and never from inside a proxy's own write. */
  #soon(action: () => void) {
    const { time, dice, network } = this.#fleet;
    this.#lastStepMs = Math.max(this.#lastStepMs + 1e-6, time.nowMs + dice.next() ** 3 * network.maxDelayMs);
    time.at(this.#lastStepMs, action);
  }
}
