import {
  logVerbosity,
  Server,
  ServerCredentials,
  type ServiceDefinition,
  setLogVerbosity,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { CHANNEL_OPTIONS } from './channel.ts';

// Its own lines are not JSON, and repeat errors that we report anyway.
if (!process.env.GRPC_VERBOSITY) setLogVerbosity(logVerbosity.NONE);

/** Links notice silence much sooner. This frees the connection, and what is queued on it, once the other end is gone. */
const KEEPALIVE = { 'grpc.keepalive_time_ms': 10_000, 'grpc.keepalive_timeout_ms': 10_000 };

export interface RpcServer {
  port: number;
  /** Does not wait for streams, which never end by themselves. */
  close(): void;
}

/** `address` is `host:port`, where port 0 takes any free one. */
export async function serve(
  address: string,
  service: ServiceDefinition,
  handlers: UntypedServiceImplementation,
): Promise<RpcServer> {
  const server = new Server({ ...CHANNEL_OPTIONS, ...KEEPALIVE });
  server.addService(service, handlers);
  const port = await new Promise<number>((resolve, reject) => {
    server.bindAsync(address, ServerCredentials.createInsecure(), (error, bound) =>
      error ? reject(error) : resolve(bound),
    );
  });
  return { port, close: () => server.forceShutdown() };
}
