import { type Allocator, HttpError, id as name, refuse } from '@kiwano/allocator-core';
import { mapPage } from '@kiwano/console/page';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import { IDENTIFY } from '../methods.ts';
import { CrowdFeed } from './crowd-feed.ts';

/** The page holds nothing of the world, and anybody who joins must know its geometry, so these need no key. */
export function addMapPage(app: FastifyInstance, allocator: Allocator): void {
  app.get('/map/world', { schema: { hide: true } }, async (_request, reply) => {
    const [shard] = allocator.shards.list;
    return shard ? { geometry: shard.geometry } : refuse(reply, 'unavailable', 'the world has no shard');
  });

  app.get('/', { schema: { hide: true } }, async (_request, reply) => {
    const { html, policy } = await mapPage();
    reply.type('text/html; charset=utf-8').headers({
      'content-security-policy': policy,
      'cache-control': 'no-cache',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    });
    return html;
  });
}

/** These serve the page alone, and may change with it. */
export function addMapRoutes(scope: FastifyInstance, allocator: Allocator, controls: boolean): void {
  const feed = new CrowdFeed(allocator, controls);
  const app = scope.withTypeProvider<ZodTypeProvider>();
  app.get('/map/crowd', {
    schema: { hide: true, querystring: z.object({ space: name.default(DEFAULT_SPACE) }) },
    async handler({ query }, reply): Promise<unknown> {
      const frame = await feed.frame(query.space);
      return reply.type('application/octet-stream').send(frame);
    },
  });

  app.get('/map/identify', {
    schema: { hide: true, querystring: z.object({ dot: z.coerce.number().pipe(z.uint32()) }) },
    async handler({ query }): Promise<{ id: string }> {
      const answers = await allocator.shards.search(IDENTIFY, query, ({ id }) => id !== '');
      const host = answers.find(({ reply }) => reply?.id);
      if (!host?.reply) throw new HttpError('not_found', 'that avatar has just moved on');
      return host.reply;
    },
  });
}
