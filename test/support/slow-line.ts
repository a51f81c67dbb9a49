import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Passes on each chunk, and the end, after the delay. Timers of one length fire in order. */
function forward(from: Socket, to: Socket, delayMs: number): void {
  from.setNoDelay();
  from.on('data', (chunk) => setTimeout(() => to.writable && to.write(chunk), delayMs));
  from.on('end', () => setTimeout(() => to.end(), delayMs));
  from.on('error', () => setTimeout(() => to.destroy(), delayMs));
}

/**
 * A TCP relay on loopback that adds a round trip's delay, for one test. Resolves with its own port. `target` is a port
 * on loopback, or a function that gives one for each connection, for a server that starts later or starts again.
 */
export async function startSlowLine(target: number | (() => number), roundTripMs: number = 100): Promise<number> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const port = typeof target === 'number' ? target : target();
    const far = connect({ host: '127.0.0.1', port, allowHalfOpen: true });
    forward(near, far, roundTripMs / 2);
    forward(far, near, roundTripMs / 2);
    for (const socket of [near, far]) sockets.add(socket.on('close', () => sockets.delete(socket)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return (server.address() as AddressInfo).port;
}
