import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Allocator } from './allocator.ts';

/** Lists are polled several times in this, and the header has no finer unit. */
const RETRY_AFTER_SECONDS = 1;

const OPEN_TO_ANY_ORIGIN = { 'access-control-allow-origin': '*', 'access-control-expose-headers': 'retry-after' };

export interface RouteOptions {
  apiKey: string | undefined;
  /** Turns a proxy's URL into one for a client that reached us under this `Host` header. */
  urlForClient?(url: string, host: string): string;
}

/** Digests have one length, so the comparison gives away neither the key's bytes nor its size. */
function bearsKey(authorization: string | undefined, apiKey: string | undefined): boolean {
  const given = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
  if (given === undefined || apiKey === undefined) return false;
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(apiKey));
}

function unavailable(reply: FastifyReply, message: string): FastifyReply {
  return reply.code(503).header('retry-after', RETRY_AFTER_SECONDS).send({ code: 'unavailable', message });
}

export function addAllocatorRoutes(app: FastifyInstance, allocator: Allocator, options: RouteOptions): void {
  const { apiKey, urlForClient = (url) => url } = options;

  // No HEAD route: a load balancer's check would count as a client.
  app.get('/v1/connect', { exposeHeadRoute: false }, async (request, reply) => {
    reply.headers(OPEN_TO_ANY_ORIGIN).header('cache-control', 'no-store');
    const url = allocator.allocate();
    return url ? { url: urlForClient(url, request.host) } : unavailable(reply, 'no proxy has room');
  });

  app.options('/v1/connect', async (_request, reply) =>
    reply
      .code(204)
      .headers({ ...OPEN_TO_ANY_ORIGIN, 'access-control-allow-methods': 'GET', 'access-control-allow-headers': '*' })
      .send(),
  );

  app.get('/v1/fleet', async (request, reply) => {
    reply.header('cache-control', 'no-store');
    if (!bearsKey(request.headers.authorization, apiKey)) {
      const message = 'send the value of --api-key as "Authorization: Bearer KEY"';
      return reply.code(401).header('www-authenticate', 'Bearer').send({ code: 'unauthorized', message });
    }
    const fleet = allocator.fleet();
    if (!fleet) return unavailable(reply, 'the registry does not answer');
    return {
      ...fleet,
      proxies: fleet.proxies.map((proxy) => ({ ...proxy, url: urlForClient(proxy.url, request.host) })),
    };
  });
}
