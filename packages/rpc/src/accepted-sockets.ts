import type { Server, Socket } from 'node:net';

/** Time for a server's last answers to leave. */
const LINGER_MS = 100;

/**
 * The open connections of a gRPC server. Without channelz, grpc-js does not know them, and its shutdown leaves each to
 * its other end, which may be frozen or no member at all.
 */
export class AcceptedSockets {
  readonly #open = new Set<Socket>();

  track(server: Server): void {
    server.on('connection', (socket) => this.#open.add(socket.once('close', () => this.#open.delete(socket))));
  }

  /** From now on, none of them keeps the process alive. */
  close(): void {
    for (const socket of this.#open) socket.unref();
    setTimeout(() => {
      for (const socket of this.#open) socket.destroy();
    }, LINGER_MS).unref();
  }
}
