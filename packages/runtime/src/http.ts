import type { AddressInfo } from 'node:net';
import { type FastifyInstance, fastify } from 'fastify';
import type { Logger } from 'pino';
import { prometheusContentType } from 'prom-client';
import { bindError } from './errors.ts';

export type HttpServer = FastifyInstance;

/** A client that sends its request more slowly than this only holds a socket. */
const REQUEST_TIMEOUT_MS = 10_000;
const BODY_LIMIT_BYTES = 64 * 1024;

export interface Probes {
  ready(): boolean;
  metricsText(): Promise<string>;
}

/** Logs failures but not requests, and does not wait for open connections when it closes. */
export function createHttpServer(log: Logger): HttpServer {
  const app = fastify({ forceCloseConnections: true, requestTimeout: REQUEST_TIMEOUT_MS, bodyLimit: BODY_LIMIT_BYTES });
  app.addHook('onError', async (request, _reply, err) => {
    if ((err.statusCode ?? 500) >= 500) log.error({ err, route: request.routeOptions.url }, 'request failed');
  });
  return app;
}

/** Resolves to the bound port, or rejects with a `StartupError` that names `flag`. */
export async function listen(app: HttpServer, host: string, port: number, flag: string = '--port'): Promise<number> {
  await app.ready();
  try {
    await app.listen({ host, port });
  } catch (cause) {
    throw bindError(cause, host, port, flag);
  }
  return (app.server.address() as AddressInfo).port;
}

export function addProbeRoutes(app: HttpServer, probes: Probes): void {
  app.get('/healthz', async () => 'ok\n');
  app.get('/readyz', async (_request, reply) => (probes.ready() ? 'ready\n' : reply.code(503).send('not ready\n')));
  app.get('/metrics', async (_request, reply) => reply.type(prometheusContentType).send(await probes.metricsText()));
}
