import { API_ERRORS, count, ERROR, id, pendingLimit } from '@kiwano/allocator-core';
import { MAX_RADIUS } from '@kiwano/protocol';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { SpaceDirectory } from './space-directory.ts';

const MAX_PAGE = 1000;

const name = id.describe("The space's name");
const distance = z.number().min(0.01).max(MAX_RADIUS);
const k = z.int().min(1).max(6).describe('As --k');
const range = distance.describe('As --range');
const near = z
  .strictObject({ count: z.int().min(0).max(256), radius: distance.optional() })
  .describe('As --near-count and --near-radius. A count of 0 turns the rule off');
const maxAvatars = z.int().min(0).max(10_000_000).describe('One more client gets the error space_full');

const NAME_QUERY = z.strictObject({ name });
const SPACE = z.object({
  name,
  avatars: count,
  k: k.optional(),
  range: range.optional(),
  near: near.optional(),
  maxAvatars: maxAvatars.optional(),
});
const CHANGE = z
  .strictObject({
    name,
    k: k.nullish(),
    range: range.nullish(),
    near: near.nullish(),
    maxAvatars: maxAvatars.nullish(),
  })
  .describe('A setting that is left out stays as it is, and null gives it back to the flags');
const LIST_QUERY = z.strictObject({
  after: id.optional().describe("The last page's next"),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(100),
});
const LIST = z.object({ spaces: z.array(SPACE), next: id.optional().describe('Absent on the last page') });
const OCCUPIED = {
  409: ERROR.describe('conflict: the space is occupied. limit_reached: too many spaces have settings'),
};

export function addSpaceRoutes(scope: FastifyInstance, directory: SpaceDirectory): void {
  const app = scope.withTypeProvider<ZodTypeProvider>();
  const limited = pendingLimit();
  app.get('/v1/space', {
    schema: {
      operationId: 'findSpace',
      summary: "Count a space's avatars, and read its settings",
      querystring: NAME_QUERY,
      response: { 200: SPACE, ...API_ERRORS },
    },
    handler: ({ query }) => limited(() => directory.get(query.name)),
  });
  app.get('/v1/spaces', {
    schema: {
      operationId: 'listSpaces',
      summary: 'List the spaces that have avatars or settings, in order of name',
      querystring: LIST_QUERY,
      response: { 200: LIST, ...API_ERRORS },
    },
    handler: ({ query }) => limited(() => directory.list(query.after ?? '', query.limit)),
  });
  app.put('/v1/space', {
    schema: {
      operationId: 'putSpace',
      summary: 'Store settings that override the flags in one space',
      body: CHANGE,
      response: { 200: SPACE, ...API_ERRORS, ...OCCUPIED },
    },
    handler: ({ body: { name, ...change } }) => limited(() => directory.put(name, change)),
  });
  app.delete('/v1/space', {
    schema: {
      operationId: 'deleteSpace',
      summary: "Forget a space's settings and objects",
      querystring: NAME_QUERY,
      response: { 200: z.object({ name }), ...API_ERRORS, ...OCCUPIED },
    },
    async handler({ query }): Promise<{ name: string }> {
      await limited(() => directory.delete(query.name));
      return query;
    },
  });
}
