import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { BINARY_PROTOCOL, JSON_PROTOCOL } from '@kiwano/protocol';
import { WebSocketServer } from 'ws';
import { AddressLimit } from './address-limit.ts';
import { Connection } from './connection.ts';
import { originCheck } from './origins.ts';
import { Pulses } from './pulses.ts';
import { Rush } from './rush.ts';
import type { Venue } from './venue.ts';

const REFUSALS = {
  origin: [403, 'This origin is not in --allowed-origins.'],
  address: [429, 'This address has reached --max-connections-per-address.'],
  full: [503, 'This proxy has reached --max-connections.'],
  draining: [503, 'This proxy is shutting down.'],
} as const;

/** About what follows a handshake: the join, its claim in the registry, and the first view. */
const JOIN_WORK_MS = 0.3;

/** Takes or refuses WebSocket upgrades, and keeps the open connections. */
export class Door {
  open = true;
  readonly connections = new Set<Connection>();
  readonly #venue: Venue;
  readonly #server: WebSocketServer;
  readonly #allowsOrigin: ReturnType<typeof originCheck>;
  readonly #addressLimit: AddressLimit | undefined;
  readonly #pulses: Pulses;
  readonly #rush = new Rush();
  /** Upgrades that wait for their turn. */
  readonly #waiting = new Set<Duplex>();

  constructor(venue: Venue) {
    const { allowedOrigins, maxConnectionsPerAddress, trustedIngress, maxFrameBytes, pingIntervalMs } = venue.settings;
    this.#venue = venue;
    this.#allowsOrigin = originCheck(allowedOrigins);
    if (maxConnectionsPerAddress) this.#addressLimit = new AddressLimit(maxConnectionsPerAddress, trustedIngress);
    this.#server = new WebSocketServer({
      noServer: true,
      clientTracking: false,
      perMessageDeflate: false,
      autoPong: false,
      maxPayload: maxFrameBytes,
      handleProtocols: (offered) =>
        [...offered].find((name) => name === BINARY_PROTOCOL || name === JSON_PROTOCOL) ?? false,
    });
    this.#pulses = new Pulses(pingIntervalMs);
  }

  /** With those whose upgrade waits. */
  get sockets(): number {
    return this.connections.size + this.#waiting.size;
  }

  get full(): boolean {
    return this.sockets >= this.#venue.settings.maxConnections;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const cause = this.#refusal(request);
    if (cause) this.#refuse(socket, cause);
    else if (this.#rush.noteUpgrade()) this.#defer(request, socket, head);
    else this.#accept(request, socket, head);
  }

  /** Another proxy's clients are on their way. In a line, thousands of them would outwait their grace period. */
  expectResumes(): void {
    this.#rush.hurry(this.#venue.settings.resumeGraceMs);
  }

  /** Cuts off whoever is left. */
  shut(): void {
    this.open = false;
    this.#pulses.stop();
    for (const connection of this.connections) connection.terminate();
    for (const socket of this.#waiting) socket.destroy();
  }

  #defer(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const giveUp = (): void => void socket.destroy();
    socket.on('error', giveUp);
    this.#waiting.add(socket);
    const handshake = (): void => {
      this.#waiting.delete(socket);
      if (socket.destroyed) return;
      socket.off('error', giveUp);
      if (this.open) this.#accept(request, socket, head, this.#rush);
      else this.#refuse(socket, 'draining');
    };
    this.#rush.defer(handshake, JOIN_WORK_MS);
  }

  #accept(request: IncomingMessage, socket: Duplex, head: Buffer, rush?: Rush): void {
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      const connection = new Connection(this.#venue, webSocket, socket, rush);
      this.connections.add(connection);
      const forget = this.#pulses.add(connection);
      webSocket.on('close', () => {
        this.connections.delete(connection);
        forget();
      });
    });
  }

  #refusal({ headers, socket }: IncomingMessage): keyof typeof REFUSALS | undefined {
    if (!this.#allowsOrigin(headers.origin)) return 'origin';
    if (!this.open) return 'draining';
    if (this.full) return 'full';
    if (!this.#addressLimit) return undefined;
    const giveBack = this.#addressLimit.take(socket.remoteAddress ?? '', String(headers['x-forwarded-for'] ?? ''));
    if (!giveBack) return 'address';
    socket.once('close', giveBack);
    return undefined;
  }

  #refuse(socket: Duplex, cause: keyof typeof REFUSALS): void {
    const [status, text] = REFUSALS[cause];
    this.#venue.metrics.refusedUpgrades.inc({ cause });
    const head = [
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
      'Connection: close',
      'Content-Type: text/plain',
      `Content-Length: ${text.length + 1}`,
      ...(cause === 'origin' ? [] : ['Retry-After: 1']),
    ];
    socket.on('error', () => socket.destroy());
    socket.end(`${head.join('\r\n')}\r\n\r\n${text}\n`, () => socket.destroy());
  }
}
