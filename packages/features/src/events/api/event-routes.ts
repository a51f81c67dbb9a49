import { API_ERRORS, count, ERROR, HttpError, id, ONE_PAIR, position } from '@kiwano/allocator-core';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import { z } from 'zod';
import type { EventReader } from './event-reader.ts';

const MAX_PAGE = 1000;

/** Under the usual idle timeout of an ingress. */
const MAX_WAIT_MS = 30_000;

const QUERY = z.strictObject({
  after: z
    .string()
    .regex(/^\d{1,16}-\d{1,16}$|^(_?\d{1,16}-\d{1,16}\.){15}_?\d{1,16}-\d{1,16}$/, "must be an earlier reply's next")
    .optional()
    .describe("An earlier reply's next. Without it, the page starts at the oldest event that is kept"),
  waitMs: z.coerce.number().int().min(0).max(MAX_WAIT_MS).default(0).describe('How long to wait if there is no event'),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE).default(MAX_PAGE),
});

const EVENT = z
  .object({
    type: z.enum(['join', 'travel', 'leave', 'custom']),
    id,
    visit: z.string().describe('The same from a fresh join to its leave'),
    time: count.describe('Unix milliseconds'),
    space: id,
    ...position,
    z: z.number().optional(),
    heading: z.number().optional(),
    from: id.optional().describe('Of a travel: the space that the avatar was in'),
    reason: z.enum(['left', 'lost', 'kicked', 'banned', 'replaced']).optional().describe('Of a leave'),
    name: id.optional().describe('Of a custom event'),
    data: z.unknown().optional().describe('Of a custom event'),
  })
  .meta(ONE_PAIR);

const RESPONSES = {
  200: z.object({ events: z.array(EVENT), next: z.string().describe("The next request's after") }),
  ...API_ERRORS,
  404: ERROR.describe('not_found: the allocator runs without --events'),
  410: ERROR.describe('gone: after is no longer kept'),
};

/** Without a reader, the route says which flag it needs. */
export function addEventRoutes(scope: FastifyInstance, reader: EventReader | undefined): void {
  scope.withTypeProvider<ZodTypeProvider>().get('/v1/events', {
    schema: {
      operationId: 'readEvents',
      summary: 'Read joins, travels, leaves and custom events, in order',
      querystring: QUERY,
      response: RESPONSES,
    },
    async handler({ query }, reply): Promise<never> {
      if (!reader) throw new HttpError('not_found', 'events are off: start the proxies and allocators with --events');
      const caller = new AbortController();
      reply.raw.once('close', () => caller.abort());
      const { events, next } = await reader.read(query, caller.signal);
      // The events are JSON already, and a string is sent as it is.
      reply.type('application/json; charset=utf-8');
      return `{"events":[${events.join(',')}],"next":"${next}"}` as never;
    },
  });
}
