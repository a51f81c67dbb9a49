import type { Http2Server } from 'node:http2';
import type { AddressInfo, Server as NetServer } from 'node:net';
import {
  logVerbosity,
  Server,
  ServerCredentials,
  type ServerDuplexStream,
  type ServiceDefinition,
  type sendUnaryData,
  setLogVerbosity,
  status,
  type UntypedHandleCall,
} from '@grpc/grpc-js';
import type { TlsFiles } from '@kiwano/runtime';
import { AcceptedSockets } from './accepted-sockets.ts';
import { CHANNEL_OPTIONS, WINDOW_BYTES } from './channel.ts';
import type { FleetSecurity } from './fleet-security.ts';
import type { Chunk } from './generated/kiwano/v2/services.pb.ts';
import { callMethod, FIRST_VERSION_LINKS, GREETING, linkMethod, OTHER_VERSION } from './grpc-methods.ts';
import { guardHandler } from './guards.ts';
import { type CallHandler, handling } from './methods.ts';
import { keepReading } from './read-ahead.ts';
import { listenWithTls } from './tls-listener.ts';

// Its own lines are not JSON, and repeat errors that we report anyway.
if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);

/** Links notice silence much sooner. This frees the connection, and what is queued on it, once the other end is gone. */
const KEEPALIVE = { 'grpc.keepalive_time_ms': 10_000, 'grpc.keepalive_timeout_ms': 10_000 };

export interface RpcServer {
  port: number;
  /** Does not wait for streams, which never end by themselves. */
  close(): void;
}

/**
 * grpc-js has no public way to a server's HTTP/2 sessions.
 * window.test.ts fails if a new version renames the private method that is wrapped here.
 */
function onHttp2Server(server: Server, prepare: (http2Server: Http2Server) => void): void {
  const internals = server as unknown as { createHttp2Server(credentials: ServerCredentials): Http2Server };
  const create = internals.createHttp2Server;
  internals.createHttp2Server = (credentials) => {
    const http2Server = create.call(server, credentials);
    prepare(http2Server);
    return http2Server;
  };
}

/** grpc-js applies its window option to clients alone. */
function widenWindow(server: Http2Server): void {
  keepReading(server, 2 * WINDOW_BYTES);
  // Each stream has a window, and so has the whole connection.
  server.updateSettings({ initialWindowSize: WINDOW_BYTES });
  server.on('session', (session) => session.setLocalWindowSize(WINDOW_BYTES));
}

/** What a member offers to the others. */
export interface Served {
  links?: { name: string; accept(call: ServerDuplexStream<Chunk, Chunk>): void }[];
  calls?: CallHandler[];
}

function unaryHandler({ answer }: CallHandler): UntypedHandleCall {
  return async ({ request }: { request: unknown }, reply: sendUnaryData<unknown>): Promise<void> => {
    try {
      reply(null, await answer(request));
    } catch (error) {
      reply(error as Error);
    }
  };
}

/** `address` is `host:port`, where port 0 takes any free one. */
export async function serve(
  address: string,
  { links = [], calls = [] }: Served,
  security?: FleetSecurity,
): Promise<RpcServer> {
  const server = new Server({ ...CHANNEL_OPTIONS, ...KEEPALIVE });
  const sockets = new AcceptedSockets();
  onHttp2Server(server, (http2Server) => {
    widenWindow(http2Server);
    sockets.track(http2Server);
  });
  let ownAddress = '';
  const add = (method: ServiceDefinition[string], handler: UntypedHandleCall): void => {
    const guarded = security ? guardHandler(security, () => ownAddress, method.path, handler) : handler;
    server.addService({ method }, { method: guarded });
  };
  for (const link of links) add(linkMethod(link), (call: ServerDuplexStream<Chunk, Chunk>) => link.accept(call));
  for (const handler of [...calls, handling(GREETING, () => ({}))])
    add(callMethod(handler.call), unaryHandler(handler));
  // The first release logs the details of this one status.
  const refuse = (call: ServerDuplexStream<Chunk, Chunk>): void =>
    void call.emit('error', { code: status.UNAUTHENTICATED, details: OTHER_VERSION });
  for (const method of FIRST_VERSION_LINKS) server.addService({ method }, { method: refuse });
  const front = security?.tls && (await listenBehindTls(server, address, security, security.tls));
  if (front) sockets.track(front);
  const port = front ? (front.address() as AddressInfo).port : await listenPlainly(server, address);
  ownAddress = security?.addressAt(port) ?? '';
  return {
    port,
    close(): void {
      front?.close();
      server.forceShutdown();
      sockets.close();
    },
  };
}

function listenBehindTls(
  server: Server,
  address: string,
  security: FleetSecurity,
  files: TlsFiles,
): Promise<NetServer> {
  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  return listenWithTls(address, security, files, (socket) => injector.injectConnection(socket));
}

function listenPlainly(server: Server, address: string): Promise<number> {
  return new Promise((resolve, reject) => {
    server.bindAsync(address, ServerCredentials.createInsecure(), (error, port) =>
      error ? reject(error) : resolve(port),
    );
  });
}
