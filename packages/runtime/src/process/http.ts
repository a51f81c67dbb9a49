import { IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type FastifyInstance, fastify } from 'fastify';
import type { Logger } from 'pino';
import { prometheusContentType } from 'prom-client';
import { bindError } from '../errors.ts';

export type HttpServer = FastifyInstance;

/** A client that sends its request more slowly than this only holds a socket. */
const REQUEST_TIMEOUT_MS = 10_000;
const BODY_LIMIT_BYTES = 64 * 1024;

/** Google's load balancers reuse an idle connection for 600 s, and answer 502 if the server closes it just then. */
const KEEP_ALIVE_MS = 620_000;

/** With Node's 511, the kernel drops most of a rush's connections, and their clients wait seconds to try again. */
const BACKLOG = 16_384;

export interface Probes {
  ready(): boolean;
  metricsText(): Promise<string>;
}

/**
 * Node hands every request that offers another protocol to the `upgrade` listener, if its `upgrade` is true.
 * Java's client and `curl --http2` offer h2c, and expect a plain answer from a server that lacks it.
 */
class WebSocketOnlyUpgrades extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === 'CONNECT' || /\bwebsocket\b/i.test(this.headers.upgrade ?? ''));
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

/** Many clients send one content type with every request, also with a DELETE that has no body. */
function acceptEmptyBodies(app: HttpServer): void {
  app.addHook('onRequest', async ({ raw: { headers } }) => {
    if (!headers['transfer-encoding'] && !Number(headers['content-length'])) delete headers['content-type'];
  });
  // A chunked body shows that it is empty only when it is read.
  const parseJson = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) =>
    body === '' ? done(null, undefined) : parseJson(request, body, done),
  );
}

/** Logs failures but not requests, and does not wait for open connections when it closes. */
export function createHttpServer(log: Logger): HttpServer {
  const app = fastify({
    forceCloseConnections: true,
    requestTimeout: REQUEST_TIMEOUT_MS,
    keepAliveTimeout: KEEP_ALIVE_MS,
    bodyLimit: BODY_LIMIT_BYTES,
    http: { IncomingMessage: WebSocketOnlyUpgrades },
  });
  acceptEmptyBodies(app);
  app.addHook('onError', async (request, _reply, err) => {
    if ((err.statusCode ?? 500) >= 500) log.error({ err, route: request.routeOptions.url }, 'request failed');
  });
  return app;
}

/** Resolves to the bound port, or rejects with a `StartupError` that names `flag`. */
export async function listen(app: HttpServer, host: string, port: number, flag: string = '--port'): Promise<number> {
  await app.ready();
  try {
    await app.listen({ host, port, backlog: BACKLOG });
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
