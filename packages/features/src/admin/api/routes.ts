import { type Allocator, API_ERRORS, ERROR, ID_QUERY, pendingLimit } from '@kiwano/allocator-core';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { announce, ban, kick, patch, teleport, unban } from './commands.ts';
import { describeAvatar, explain } from './questions.ts';
import * as schemas from './schemas.ts';

const OFFLINE = { 404: ERROR.describe('not_found: the avatar is not online') };

/** Ids go in queries and bodies, since no path can carry "." or "..", and ingresses rewrite an escaped slash. */
export function addAvatarRoutes(scope: FastifyInstance, allocator: Allocator): void {
  const app = scope.withTypeProvider<ZodTypeProvider>();
  const { shards, registry } = allocator;
  const limited = pendingLimit();

  app.get('/v1/avatar', {
    schema: {
      operationId: 'findAvatar',
      summary: 'Find an avatar and its view',
      querystring: ID_QUERY,
      response: { 200: schemas.AVATAR_REPLY, ...API_ERRORS, ...OFFLINE },
    },
    handler: ({ query }) => limited(() => describeAvatar(shards, query.id)),
  });

  app.patch('/v1/avatar', {
    schema: {
      operationId: 'patchAvatar',
      summary: 'Set the fields that the server owns of an avatar, until it leaves',
      body: schemas.PATCH,
      response: {
        200: schemas.PATCH_REPLY,
        ...API_ERRORS,
        ...OFFLINE,
        409: ERROR.describe('limit_reached: there are --max-featured performers'),
      },
    },
    handler: async ({ body: { id, ...change } }) => ({ id, ...(await limited(() => patch(shards, id, change))) }),
  });
  app.get('/v1/explain', {
    schema: {
      operationId: 'explain',
      summary: 'Explain why one avatar does or does not see another',
      querystring: schemas.EXPLAIN_QUERY,
      response: { 200: schemas.EXPLAIN_REPLY, ...API_ERRORS },
    },
    handler: ({ query }) => limited(() => explain(shards, query.viewer, query.target)),
  });

  app.post('/v1/teleport', {
    schema: {
      operationId: 'teleport',
      summary: 'Put an avatar somewhere, and tell its client',
      body: schemas.TELEPORT,
      response: { 200: schemas.TELEPORT_REPLY, ...API_ERRORS, ...OFFLINE },
    },
    handler: ({ body }) => limited(() => teleport(shards, body)),
  });

  app.post('/v1/kick', {
    schema: {
      operationId: 'kick',
      summary: 'Remove an avatar, close its connection with 4503, and end its resume',
      body: schemas.KICK,
      response: { 200: schemas.KICK_REPLY, ...API_ERRORS, ...OFFLINE },
    },
    async handler({ body: { id, reason = 'kicked' } }): Promise<{ id: string }> {
      await limited(() => kick(shards, registry, id, reason));
      return { id };
    },
  });

  app.post('/v1/ban', {
    schema: {
      operationId: 'ban',
      summary: 'Close an avatar with 4505, and so every join under its id for a time',
      body: schemas.BAN,
      response: {
        200: schemas.KICK_REPLY,
        ...API_ERRORS,
        409: ERROR.describe('limit_reached: too many ids are banned'),
      },
    },
    async handler({ body: { id, seconds, reason = 'banned' } }): Promise<{ id: string }> {
      await limited(() => ban(shards, registry, id, seconds, reason));
      return { id };
    },
  });
  app.delete('/v1/ban', {
    schema: {
      operationId: 'unban',
      summary: 'End a ban',
      querystring: ID_QUERY,
      response: { 200: schemas.KICK_REPLY, ...API_ERRORS },
    },
    async handler({ query }): Promise<{ id: string }> {
      await unban(registry, query.id);
      return query;
    },
  });
  app.post('/v1/announce', {
    schema: {
      operationId: 'announce',
      summary: 'Send an announcement to every connected avatar, or to one, a group, a space or a place',
      body: schemas.ANNOUNCE,
      response: { 200: schemas.ANNOUNCE_REPLY, ...API_ERRORS },
    },
    handler: ({ body }) => limited(() => announce(shards, registry, allocator.proxyIds, body)),
  });
}
