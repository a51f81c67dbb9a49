import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Allocator } from '../allocator.ts';
import { HttpError } from '../http-error.ts';
import { announce, kick, teleport } from './commands.ts';
import { describeAvatar, explain } from './questions.ts';
import * as schemas from './schemas.ts';

/** Each asks every shard, so this also bounds what one allocator can load on a shard. */
const MAX_PENDING = 256;

const { ERROR } = schemas;
export const REFUSALS = {
  401: ERROR.describe('unauthorized: the key is missing or wrong'),
  503: ERROR.describe('unavailable: a part of the fleet does not answer. Try again after Retry-After'),
};
export const ERRORS = { ...REFUSALS, 400: ERROR.describe('bad_request: the message names the field') };
const OFFLINE = { 404: ERROR.describe('not_found: the avatar is not online') };

export function limiter(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let pending = 0;
  return <Result>(work: () => Promise<Result>): Promise<Result> => {
    if (pending === MAX_PENDING) throw new HttpError('unavailable', `${MAX_PENDING} requests are under way already`);
    pending++;
    return work().finally(() => pending--);
  };
}

/** Ids go in queries and bodies, since no path can carry "." or "..", and ingresses rewrite an escaped slash. */
export function addAvatarRoutes(scope: FastifyInstance, allocator: Allocator): void {
  const app = scope.withTypeProvider<ZodTypeProvider>();
  const { shards, registry } = allocator;
  const limited = limiter();

  app.get('/v1/avatar', {
    schema: {
      operationId: 'findAvatar',
      summary: 'Find an avatar and its view',
      querystring: schemas.AVATAR_QUERY,
      response: { 200: schemas.AVATAR_REPLY, ...ERRORS, ...OFFLINE },
    },
    handler: ({ query }) => limited(() => describeAvatar(shards, query.id)),
  });

  app.get('/v1/explain', {
    schema: {
      operationId: 'explain',
      summary: 'Explain why one avatar does or does not see another',
      querystring: schemas.EXPLAIN_QUERY,
      response: { 200: schemas.EXPLAIN_REPLY, ...ERRORS },
    },
    handler: ({ query }) => limited(() => explain(shards, query.viewer, query.target)),
  });

  app.post('/v1/teleport', {
    schema: {
      operationId: 'teleport',
      summary: 'Put an avatar somewhere, and tell its client',
      body: schemas.TELEPORT,
      response: { 200: schemas.TELEPORT_REPLY, ...ERRORS, ...OFFLINE },
    },
    handler: ({ body }) => limited(() => teleport(shards, body)),
  });

  app.post('/v1/kick', {
    schema: {
      operationId: 'kick',
      summary: 'Remove an avatar, close its connection with 4503, and end its resume',
      body: schemas.KICK,
      response: { 200: schemas.KICK_REPLY, ...ERRORS, ...OFFLINE },
    },
    async handler({ body: { id, reason = 'kicked' } }): Promise<{ id: string }> {
      await limited(() => kick(shards, registry, id, reason));
      return { id };
    },
  });

  app.post('/v1/announce', {
    schema: {
      operationId: 'announce',
      summary: 'Send an announcement to every connected avatar, or to those in a place',
      body: schemas.ANNOUNCE,
      response: { 200: schemas.ANNOUNCE_REPLY, ...ERRORS },
    },
    handler: ({ body }) => limited(() => announce(shards, allocator.proxyIds, body)),
  });
}
