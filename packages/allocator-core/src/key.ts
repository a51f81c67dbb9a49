import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { answerError, HttpError } from './http-error.ts';

/** Digests have one length, so the comparison gives away neither the key's bytes nor its size. */
function bearsKey(authorization: string | undefined, apiKey: string | undefined): boolean {
  const given = /^Bearer +(.+)$/i.exec(authorization ?? '')?.[1];
  if (given === undefined || apiKey === undefined) return false;
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(apiKey));
}

/** The routes that `addRoutes` adds need the key, which is checked before a body is read. */
export function behindKey(
  app: FastifyInstance,
  apiKey: string | undefined,
  addRoutes: (scope: FastifyInstance) => void,
): void {
  app.register(async (scope) => {
    scope.setErrorHandler(answerError);
    scope.addHook('onRequest', async (request, reply) => {
      reply.header('cache-control', 'no-store');
      if (!bearsKey(request.headers.authorization, apiKey))
        throw new HttpError('unauthorized', 'send the value of --api-key as "Authorization: Bearer KEY"');
    });
    addRoutes(scope);
  });
}
