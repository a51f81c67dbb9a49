import type { Duplex } from 'node:stream';
import { BINARY_PROTOCOL, type ClientMessage, parseClientMessage } from '@kiwano/protocol';
import type { WebSocket } from 'ws';
import { Allowance } from './allowance.ts';
import { RoamingServer } from './arbiters/roaming-server.ts';
import { Gateway, gatewayPace } from './gateway/gateway.ts';
import { Spectator } from './lookout/spectator.ts';
import { SocketOutlet } from './socket-outlet.ts';
import type { Venue } from './venue.ts';
import { Visit } from './visit.ts';

/** Closes that say that the avatar is done: normal, and no code at all. */
const FINAL_CLOSES = [1000, 1005];

/** Says so too, unless the client asked otherwise. */
const GOING_AWAY = 1001;

/** Makes a connection something other than a player's. */
type Greeting = Extract<ClientMessage, { type: 'gateway' | 'watch' | 'join' }>;

const isGreeting = (message: ClientMessage): message is Greeting =>
  message.type === 'gateway' || message.type === 'watch' || (message.type === 'join' && message.roaming === true);

/** One client's socket: reads its frames at a bounded pace, and hands the valid messages to its conversation. */
export class Connection {
  readonly #venue: Venue;
  readonly #webSocket: WebSocket;
  readonly #outlet: SocketOutlet;
  readonly #binary: boolean;
  #allowance: Allowance;
  #visit: Visit | Gateway | Spectator | RoamingServer;
  /** Whether anything has come since the last ping. */
  #heard = true;
  #pause: NodeJS.Timeout | undefined;

  constructor(venue: Venue, webSocket: WebSocket, socket: Duplex, resumesAfterGoingAway: boolean) {
    this.#venue = venue;
    this.#webSocket = webSocket;
    this.#binary = webSocket.protocol === BINARY_PROTOCOL;
    this.#outlet = new SocketOutlet(webSocket, socket, this.#binary, venue.metrics.traffic, (code, reason) =>
      this.close(code, reason),
    );
    this.#outlet.witness = venue.metrics.watch(socket);
    this.#allowance = new Allowance(venue.settings);
    this.#visit = new Visit(venue, this.#outlet, this.#allowance);
    webSocket.on('message', (data: Buffer, isBinary) => this.#receive(data, isBinary));
    webSocket.on('pong', (data) => this.#hear(data));
    webSocket.on('ping', (data) => {
      this.#hear(data);
      // Left to itself, `ws` would queue pongs without limit for a client that never reads.
      if (this.#outlet.queuedBytes < venue.settings.maxQueuedBytes) webSocket.pong(data);
    });
    // After a bad frame, `ws` closes the socket by itself.
    webSocket.on('error', () => this.#visit.end(false));
    webSocket.on('close', (code) => {
      clearTimeout(this.#pause);
      venue.metrics.countClose(code);
      this.#visit.end(code === GOING_AWAY ? !resumesAfterGoingAway : FINAL_CLOSES.includes(code));
    });
  }

  /** The avatar stays for the grace period. */
  close(code: number, reason: string): void {
    this.#visit.end(false);
    this.#webSocket.close(code, reason);
  }

  /** Pings, or cuts off a client that has been silent since the last ping. */
  checkPulse(): void {
    if (this.#heard || this.#pause) this.#webSocket.ping();
    else this.terminate();
    this.#heard = false;
  }

  terminate(): void {
    this.#webSocket.terminate();
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (this.#webSocket.readyState !== this.#webSocket.OPEN) return;
    this.#hear(data);
    this.#venue.metrics.traffic.receivedMessages++;
    if (isBinary !== this.#binary) {
      const message = `this connection takes ${this.#binary ? 'binary' : 'text'} frames`;
      this.#visit.refuse({ code: 'bad_message', message });
      return;
    }
    if (this.#visit instanceof Gateway) {
      this.#visit.receive(data, isBinary);
      return;
    }
    const parsed = parseClientMessage(data, isBinary, this.#venue.limits);
    if ('problem' in parsed) this.#visit.refuse({ code: 'bad_message', message: parsed.problem }, parsed.ref);
    else if (isGreeting(parsed.message) && this.#visit instanceof Visit && this.#visit.vacant)
      this.#become(parsed.message);
    else this.#visit.handle(parsed.message);
  }

  #become(greeting: Greeting): void {
    this.#visit.end(true);
    // A witness would decode thousands of moves a tick to time one.
    this.#outlet.witness = undefined;
    if (greeting.type === 'watch') {
      this.#visit = new Spectator(this.#venue, this.#outlet, this.#allowance, greeting);
      return;
    }
    const reading = {
      trusted: (): void => {
        this.#allowance = gatewayPace(this.#venue.settings);
      },
      pause: (pauseMs: number): void => {
        if (!this.#pause) this.#pauseFor(pauseMs);
      },
    };
    this.#visit =
      greeting.type === 'join'
        ? new RoamingServer(this.#venue, this.#outlet, greeting, reading.trusted)
        : new Gateway(this.#venue, this.#outlet, greeting, reading);
  }

  /** Even refusing takes time, so a flood is left to wait in the sender's own buffers. */
  #hear(data: Buffer): void {
    this.#heard = true;
    const pauseMs = this.#allowance.read(data.length);
    if (pauseMs > 0) this.#pauseFor(pauseMs);
  }

  #pauseFor(pauseMs: number): void {
    clearTimeout(this.#pause);
    this.#webSocket.pause();
    this.#pause = setTimeout(() => {
      this.#pause = undefined;
      this.#heard = true;
      this.#webSocket.resume();
    }, pauseMs);
  }
}
