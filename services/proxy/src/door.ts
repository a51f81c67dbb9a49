import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { BINARY_PROTOCOL, CloseCode, JSON_PROTOCOL, LIMITS } from '@kiwano/protocol';
import { WebSocketServer } from 'ws';
import { Connection, type Venue } from './connection.ts';

/** Well within the idle timeout of an ingress. A client that is silent from one ping to the next is cut off. */
const PING_MS = 15_000;

/** How long clients get to answer a close at shutdown. */
const GOODBYE_MS = 1000;

/** Takes WebSocket upgrades, and keeps the open connections. */
export class Door {
  open = true;
  readonly #venue: Venue;
  readonly #connections = new Set<Connection>();
  readonly #timer = setInterval(() => this.#ping(), PING_MS);
  readonly #server = new WebSocketServer({
    noServer: true,
    clientTracking: false,
    perMessageDeflate: false,
    maxPayload: LIMITS.frameBytes,
    handleProtocols: (offered) =>
      [...offered].find((name) => name === BINARY_PROTOCOL || name === JSON_PROTOCOL) ?? false,
  });

  constructor(venue: Venue) {
    this.#venue = venue;
  }

  get connections(): number {
    return this.#connections.size;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    if (!this.open) {
      socket.on('error', () => socket.destroy());
      socket.end('HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\n\r\n', () =>
        socket.destroy(),
      );
      return;
    }
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      const connection = new Connection(this.#venue, webSocket, socket);
      this.#connections.add(connection);
      webSocket.on('close', () => this.#connections.delete(connection));
    });
  }

  async close(): Promise<void> {
    this.open = false;
    clearInterval(this.#timer);
    for (const connection of this.#connections) connection.close(CloseCode.draining, 'this proxy is shutting down');
    const deadlineMs = performance.now() + GOODBYE_MS;
    while (this.#connections.size > 0 && performance.now() < deadlineMs) await sleep(10);
    for (const connection of this.#connections) connection.terminate();
  }

  #ping(): void {
    for (const connection of this.#connections) {
      if (connection.heard) connection.ping();
      else connection.terminate();
    }
  }
}
