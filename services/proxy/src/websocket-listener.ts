import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { BINARY_PROTOCOL, JSON_PROTOCOL } from '@kiwano/protocol';
import { WebSocketServer } from 'ws';
import { AddressLimit } from './address-limit.ts';
import { ClientSocket, type SocketParts } from './client-socket.ts';
import { originCheck } from './origins.ts';
import { Pinger } from './pinger.ts';

const REFUSALS = {
  origin: [403, 'This origin is not in --allowed-origins.'],
  address: [429, 'This address has reached --max-connections-per-address.'],
  full: [503, 'This proxy has reached --max-connections.'],
  draining: [503, 'This proxy is shutting down.'],
} as const;

/** Asked for in the URL, as some ingresses close with 1001 in the client's name when they reload. */
const resumesAfterGoingAway = ({ url = '' }: IncomingMessage): boolean =>
  new URLSearchParams(url.split('?')[1]).get('on1001') === 'resume';

/** Takes or refuses WebSocket upgrades, and keeps the open connections. */
export class WebSocketListener {
  open = true;
  readonly connections = new Set<ClientSocket>();
  readonly #parts: SocketParts;
  readonly #server: WebSocketServer;
  readonly #allowsOrigin: ReturnType<typeof originCheck>;
  readonly #addressLimit: AddressLimit | undefined;
  readonly #pinger: Pinger;

  readonly #onFullOrFree: () => void;

  constructor(parts: SocketParts, onFullOrFree: () => void) {
    const { allowedOrigins, maxConnectionsPerAddress, trustedIngress, maxFrameBytes, pingIntervalMs } = parts.settings;
    this.#parts = parts;
    this.#onFullOrFree = onFullOrFree;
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
    this.#pinger = new Pinger(pingIntervalMs);
  }

  get full(): boolean {
    return this.connections.size >= this.#parts.settings.maxConnections;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const cause = this.#refusal(request);
    if (cause) this.#refuse(socket, cause);
    else this.#accept(request, socket, head);
  }

  /** Cuts off whoever is left. */
  shut(): void {
    this.open = false;
    this.#pinger.stop();
    for (const connection of this.connections) connection.terminate();
  }

  #accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    this.#server.handleUpgrade(request, socket, head, (webSocket) => {
      const connection = new ClientSocket(this.#parts, webSocket, socket, resumesAfterGoingAway(request));
      this.connections.add(connection);
      if (this.full) this.#onFullOrFree();
      const forget = this.#pinger.add(connection);
      webSocket.on('close', () => {
        const wasFull = this.full;
        this.connections.delete(connection);
        if (wasFull) this.#onFullOrFree();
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
    this.#parts.metrics.refusedUpgrades[cause]++;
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
