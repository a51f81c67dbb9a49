import type { Duplex } from 'node:stream';
import { BINARY_PROTOCOL } from '@kiwano/protocol';
import type { ClientConnection, ProxyCore, Transport } from '@kiwano/proxy-core';
import type { Settings } from '@kiwano/runtime/pure';
import { WebSocket } from 'ws';
import { readDirectly } from './direct-reads.ts';
import type { ProxyMetrics } from './metrics.ts';
import { SocketOutlet } from './socket-outlet.ts';
import type { WriteBatch } from './write-batch.ts';

/** Closes that say that the avatar is done: normal, and no code at all. */
const FINAL_CLOSES = [1000, 1005];
/** Says so too, unless the client asked otherwise. */
const GOING_AWAY = 1001;

export interface SocketParts {
  settings: Settings;
  core: ProxyCore;
  metrics: ProxyMetrics;
  batch: WriteBatch;
}

/** Joins one client's WebSocket to its connection in the proxy's logic. */
export class ClientSocket implements Transport {
  readonly outlet: SocketOutlet;
  readonly binary: boolean;
  readonly #webSocket: WebSocket;
  readonly #batch: WriteBatch;
  readonly #connection: ClientConnection;
  /** Whether anything has come since the last ping. */
  #heard = true;
  #pause: { timer: NodeJS.Timeout; untilMs: number } | undefined;

  constructor(
    { settings, core, metrics, batch }: SocketParts,
    webSocket: WebSocket,
    socket: Duplex,
    resumesAfterGoingAway: boolean,
  ) {
    this.#webSocket = webSocket;
    this.#batch = batch;
    this.binary = webSocket.protocol === BINARY_PROTOCOL;
    this.outlet = new SocketOutlet(webSocket, socket, this.binary, batch, metrics.traffic, (code, reason) =>
      this.close(code, reason),
    );
    this.outlet.probe = metrics.watch(socket);
    const connection = core.connect(this);
    this.#connection = connection;

    const receive = (data: Uint8Array, isBinary: boolean): void => {
      this.#hear(data);
      metrics.traffic.receivedMessages++;
      connection.receive(data, isBinary);
      // On any other connection, a probe would decode thousands of moves a tick to time one.
      if (this.outlet.probe && !connection.isPlayer) this.outlet.probe = undefined;
    };
    readDirectly(webSocket, socket, settings.maxFrameBytes, receive);
    webSocket.on('message', (data: Buffer, isBinary) => {
      if (webSocket.readyState === WebSocket.OPEN) receive(data, isBinary);
    });
    webSocket.on('pong', (data) => this.#hear(data));
    webSocket.on('ping', (data) => {
      this.#hear(data);
      // Left to itself, `ws` would queue pongs without limit for a client that never reads.
      if (this.outlet.queuedBytes < settings.maxQueuedBytes) webSocket.pong(data);
    });
    // After a bad frame, `ws` closes the socket by itself.
    webSocket.on('error', () => connection.end(false));
    webSocket.on('close', (code) => {
      clearTimeout(this.#pause?.timer);
      metrics.countClose(code);
      connection.end(code === GOING_AWAY ? !resumesAfterGoingAway : FINAL_CLOSES.includes(code));
    });
  }

  /** The avatar stays for the grace period. */
  close(code: number, reason: string): void {
    this.#connection.end(false);
    this.#batch.flush();
    this.#webSocket.close(code, reason);
  }

  get relocatable(): boolean {
    return this.#connection.relocatable;
  }

  /** Returns false if the client cannot move to another proxy. */
  askToMove(): boolean {
    return this.#connection.askToMove();
  }

  /** Pings, or cuts off a client that has been silent since the last ping. */
  checkAlive(): void {
    if (this.#heard || this.#pause) this.#webSocket.ping();
    else this.terminate();
    this.#heard = false;
  }

  terminate(): void {
    this.#batch.flush();
    this.#webSocket.terminate();
  }

  pause(pauseMs: number): void {
    const untilMs = performance.now() + pauseMs;
    if (untilMs <= (this.#pause?.untilMs ?? 0)) return;
    clearTimeout(this.#pause?.timer);
    this.#webSocket.pause();
    const resume = (): void => {
      this.#pause = undefined;
      this.#heard = true;
      this.#webSocket.resume();
    };
    this.#pause = { timer: setTimeout(resume, pauseMs), untilMs };
  }

  #hear(data: Uint8Array): void {
    this.#heard = true;
    this.#connection.count(data.length);
  }
}
