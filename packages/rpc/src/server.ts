import type { Http2Server } from 'node:http2';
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
 * grpc-js applies its window option to clients alone, and has no public way to a server's HTTP/2 sessions.
 * window.test.ts fails if a new version renames the private method that is wrapped here.
 */
function widenWindow(server: Server): void {
  const internals = server as unknown as { createHttp2Server(credentials: ServerCredentials): Http2Server };
  const create = internals.createHttp2Server;
  internals.createHttp2Server = (credentials) => {
    const http2Server = create.call(server, credentials);
    keepReading(http2Server, 2 * WINDOW_BYTES);
    // Each stream has a window, and so has the whole connection.
    http2Server.updateSettings({ initialWindowSize: WINDOW_BYTES });
    return http2Server.on('session', (session) => session.setLocalWindowSize(WINDOW_BYTES));
  };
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
  widenWindow(server);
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
  const listening = await listen(server, address, security);
  ownAddress = security?.addressAt(listening.port) ?? '';
  return listening;
}

async function listen(server: Server, address: string, security?: FleetSecurity): Promise<RpcServer> {
  const plain = ServerCredentials.createInsecure();
  if (security?.tls) {
    const injector = server.createConnectionInjector(plain);
    const front = await listenWithTls(address, security, security.tls, (socket) => injector.injectConnection(socket));
    return {
      port: front.port,
      close(): void {
        front.close();
        server.forceShutdown();
      },
    };
  }
  const port = await new Promise<number>((resolve, reject) => {
    server.bindAsync(address, plain, (error, bound) => (error ? reject(error) : resolve(bound)));
  });
  return { port, close: () => server.forceShutdown() };
}
