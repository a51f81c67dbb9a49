import type { Http2Server } from 'node:http2';
import {
  logVerbosity,
  Server,
  ServerCredentials,
  type ServiceDefinition,
  type sendUnaryData,
  setLogVerbosity,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { CHANNEL_OPTIONS, WINDOW_BYTES } from './channel.ts';
import type { FleetSecurity } from './fleet-security.ts';
import { GREETING } from './greeting.ts';
import { guardHandler } from './guards.ts';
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
    // Each stream has a window, and so has the whole connection.
    http2Server.updateSettings({ initialWindowSize: WINDOW_BYTES });
    return http2Server.on('session', (session) => session.setLocalWindowSize(WINDOW_BYTES));
  };
}

/** `address` is `host:port`, where port 0 takes any free one. */
export async function serve(
  address: string,
  service: ServiceDefinition,
  handlers: UntypedServiceImplementation,
  security?: FleetSecurity,
): Promise<RpcServer> {
  const server = new Server({ ...CHANNEL_OPTIONS, ...KEEPALIVE });
  widenWindow(server);
  let ownAddress = '';
  const methods = { ...service, greet: GREETING };
  const all: UntypedServiceImplementation = {
    ...handlers,
    greet: (_call: unknown, reply: sendUnaryData<object>) => reply(null, {}),
  };
  for (const [name, method] of Object.entries(methods)) {
    if (security && all[name]) all[name] = guardHandler(security, () => ownAddress, method.path, all[name]);
  }
  server.addService(methods, all);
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
