import { coordinate, count, id, ONE_PAIR, obeying, position } from '@kiwano/allocator-core';
import { checkData, LIMITS, MAX_RADIUS } from '@kiwano/protocol';
import { z } from 'zod';

/** What a WebSocket close frame holds. */
const MAX_REASON_BYTES = 123;

const pose = { ...position, z: coordinate.optional(), heading: coordinate.optional() };
const hops = count.nullable().describe('Links on a shortest path. Null if that takes more than k + 1');

export const AVATAR_REPLY = z
  .object({
    id,
    ...pose,
    state: z.unknown().describe('Any JSON. Null if it has none'),
    shard: z.string().describe("Its host's id"),
    proxy: z.string().describe("Its proxy's id"),
    view: z.array(
      z
        .object({
          id,
          ...position,
          hops,
          via: id.nullable().describe('The avatar before it on that path'),
          lingering: z.boolean(),
        })
        .meta(ONE_PAIR),
    ),
  })
  .meta(ONE_PAIR);

export const EXPLAIN_QUERY = z
  .strictObject({ viewer: id, target: id })
  .refine(({ viewer, target }) => viewer !== target, { path: ['target'], error: 'must differ from viewer' });

export const EXPLAIN_REPLY = z.object({
  sees: z.boolean(),
  reason: z.enum(['neighbor', 'featured', 'lingering', 'out_of_range', 'edge_cut', 'too_many_links', 'offline']),
  message: z.string().describe('The reason as a sentence, whose wording may change'),
  distance: z.number().nullable().describe('In units, or meters on the sphere. Null if either is offline'),
  hops,
  path: z.array(id).nullable().describe('The ids on that path, from the viewer to the target'),
  cutEdges: z
    .array(z.object({ from: id, to: id }))
    .optional()
    .describe('With edge_cut: the edges that would make them neighbors if they were links'),
  offline: z.array(id).optional().describe('With offline: the viewer, the target or both'),
});

export const TELEPORT = z.strictObject({ id, ...pose }).meta(ONE_PAIR);
export const TELEPORT_REPLY = z.object(TELEPORT.shape).meta(ONE_PAIR);

export const KICK = z.strictObject({
  id,
  reason: z
    .string()
    .refine((text) => Buffer.byteLength(text) <= MAX_REASON_BYTES, `must have at most ${MAX_REASON_BYTES} bytes`)
    .optional()
    .describe(`The close reason, of at most ${MAX_REASON_BYTES} bytes as UTF-8`),
});
export const KICK_REPLY = z.object({ id });

export const ANNOUNCE = z.strictObject({
  data: obeying(z.unknown(), checkData).describe(`Any JSON of at most ${LIMITS.dataBytes} bytes`),
  place: z
    .strictObject({
      ...position,
      radius: z.number().positive().max(MAX_RADIUS).describe('In units, or meters on the sphere'),
    })
    .meta({ ...ONE_PAIR, description: `Only for those within the radius. ${ONE_PAIR.description}` })
    .optional(),
});
export const ANNOUNCE_REPLY = z.object({
  avatars: count.describe('The connected avatars that it was sent to'),
  missedProxies: z.array(z.string()).describe('The ids of proxies that did not confirm it'),
});

export type AvatarReport = z.infer<typeof AVATAR_REPLY>;
export type TeleportBody = z.infer<typeof TELEPORT>;
export type AnnounceBody = z.infer<typeof ANNOUNCE>;
export type Explanation = z.infer<typeof EXPLAIN_REPLY>;
