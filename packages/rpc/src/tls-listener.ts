import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { createServer, type TLSSocket } from 'node:tls';
import type { TlsFiles } from '@kiwano/runtime';
import type { FleetSecurity } from './fleet-security.ts';
import { TLS_ADVICE } from './guards.ts';

const HANDSHAKE_TIMEOUT_MS = 10_000;

/**
 * Ends mutual TLS in front of gRPC, whose own listener neither says why a handshake failed nor takes renewed
 * files through a stable interface.
 */
export async function listenWithTls(
  address: string,
  security: FleetSecurity,
  files: TlsFiles,
  accept: (socket: TLSSocket) => void,
): Promise<Server> {
  let material = files.current();
  const server = createServer({
    ...material.pems,
    ALPNProtocols: ['h2'],
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    noDelay: true,
    requestCert: true,
    // Checked below, where the caller's address is still known.
    rejectUnauthorized: false,
  });
  const refuse = (socket: Socket, cause: unknown): void =>
    security.complain(
      `refusing calls from ${socket.remoteAddress ?? 'a caller'}: TLS failed (${cause}): ${TLS_ADVICE}`,
    );

  server.prependListener('connection', () => {
    const latest = files.current();
    if (latest !== material) server.setSecureContext(latest.pems);
    material = latest;
  });
  server.on('tlsClientError', ({ code }: NodeJS.ErrnoException, socket: TLSSocket) => {
    // A probe that only opens the port is no stranger.
    if (code !== 'ECONNRESET') refuse(socket, code);
    socket.destroy();
  });
  server.on('secureConnection', (socket: TLSSocket) => {
    socket.on('error', () => {});
    // The authority may also sign for other services.
    if (socket.authorized && socket.getPeerX509Certificate()?.checkHost(security.settings.fleetTlsName)) accept(socket);
    else {
      refuse(socket, socket.authorizationError ?? 'a certificate for another name');
      socket.destroy();
    }
  });
  const colon = address.lastIndexOf(':');
  server.listen(Number(address.slice(colon + 1)), address.slice(0, colon).replace(/[[\]]/g, ''));
  await once(server, 'listening');
  return server;
}
