import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** A TCP relay to a loopback port, which can fail as networks do. */
export async function cable(targetPort: number) {
  const sockets = new Set<Socket>();
  const toTarget = new WeakSet<Socket>();
  const arrivals: number[] = [];
  const state = { targetPort, refusing: false };
  const server = createServer((near) => {
    if (state.refusing) return void near.destroy();
    arrivals.push(performance.now());
    const far = connect(state.targetPort, '127.0.0.1');
    toTarget.add(far);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => sockets.delete(from));
      from.setNoDelay().pipe(to);
    }
  });
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    server.close();
    cut();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  /** The present connections stay open, and carry nothing more. */
  const silence = () => {
    for (const socket of sockets) socket.unpipe().resume();
  };
  /** The present connections still carry requests, but no answers. */
  const deafen = () => {
    for (const socket of sockets) if (toTarget.has(socket)) socket.unpipe().resume();
  };
  return Object.assign(state, { address, arrivals, cut, silence, deafen });
}

/** A WebSocket URL by way of a cable. */
export async function cableTo(url: string) {
  const { port, pathname } = new URL(url);
  const link = await cable(Number(port));
  return Object.assign(link, { url: `ws://${link.address}${pathname}` });
}
