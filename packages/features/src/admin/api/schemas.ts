import { coordinate, count, id, ONE_PAIR, obeying, position } from '@kiwano/allocator-core';
import {
  checkData,
  FIELD_CHECKS,
  type Fields,
  LIMITS,
  MAX_BLOCKED,
  MAX_PINNED,
  MAX_RADIUS,
  WIDEST_LIMITS,
} from '@kiwano/protocol';
import { z } from 'zod';

/** What a WebSocket close frame holds. */
const MAX_REASON_BYTES = 123;

/** Ten years. */
const MAX_BAN_SECONDS = 315_360_000;

const pose = { ...position, z: coordinate.optional(), heading: coordinate.optional() };
const hops = count.nullable().describe('Links on a shortest path. Null if that takes more than k + 1');

const space = id.describe("A space's name");
const SEEN_REASONS = ['neighbor', 'near', 'pinned', 'featured', 'lingering'] as const;

export const AVATAR_REPLY = z
  .object({
    id,
    space,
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
          reason: z.enum(SEEN_REASONS).describe('Why it is in the view'),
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
  reason: z.enum([
    ...SEEN_REASONS,
    'out_of_range',
    'edge_cut',
    'too_many_links',
    'other_space',
    'blocked',
    'hidden',
    'offline',
  ]),
  message: z.string().describe('The reason as a sentence, whose wording may change'),
  distance: z
    .number()
    .nullable()
    .describe('In units, or meters on the sphere. Null if either is offline, or in another space'),
  hops,
  path: z.array(id).nullable().describe('The ids on that path, from the viewer to the target'),
  cutEdges: z
    .array(z.object({ from: id, to: id }))
    .optional()
    .describe('With edge_cut: the edges that would make them neighbors if they were links'),
  offline: z.array(id).optional().describe('With offline: the viewer, the target or both'),
});

export const TELEPORT = z.strictObject({ id, space: space.optional(), ...pose }).meta(ONE_PAIR);
export const TELEPORT_REPLY = z.object(TELEPORT.shape).meta(ONE_PAIR);

const reason = z
  .string()
  .refine((text) => Buffer.byteLength(text) <= MAX_REASON_BYTES, `must have at most ${MAX_REASON_BYTES} bytes`)
  .optional()
  .describe(`The close reason, of at most ${MAX_REASON_BYTES} bytes as UTF-8`);

export const KICK = z.strictObject({ id, reason });

export const BAN = z.strictObject({ id, seconds: z.number().positive().max(MAX_BAN_SECONDS), reason });

/** The proxy holds `trusted` and `private` to its own limits, which an allocator does not know. */
function field<Schema extends z.ZodType>(
  name: keyof Fields,
  schema: Schema,
  description: string,
): z.ZodOptional<Schema> {
  return obeying(schema, FIELD_CHECKS[name], { ...WIDEST_LIMITS, dataBytes: WIDEST_LIMITS.stateBytes })
    .describe(description)
    .optional();
}

const names = z.array(z.string());
const fields = {
  trusted: field('trusted', z.unknown(), 'JSON that viewers get beside state, within --max-state-bytes'),
  private: field('private', z.unknown(), 'JSON for the rules and its own client, within --max-data-bytes'),
  groups: field('groups', names, "In place of its token's"),
  featured: field('featured', z.boolean(), 'Whether it is a performer'),
  maxSpeed: field('maxSpeed', z.number().nullable(), 'In place of --max-speed. Null goes back to that'),
  background: field('background', z.boolean(), 'It is left out of the near rule'),
  muted: field('muted', z.boolean(), 'Its send gets forbidden'),
  controlled: field('controlled', z.boolean(), 'Its move gets forbidden'),
  pinned: field('pinned', names, `Up to ${MAX_PINNED} ids that it always sees`),
  blocked: field('blocked', names, `Up to ${MAX_BLOCKED} ids. Neither sees or hears the other`),
  visibleTo: field('visibleTo', names.nullable(), 'Only members of these groups see it. Null is everybody'),
};

export const PATCH = z.strictObject({ id, ...fields });
export const PATCH_REPLY = z.object({ id, ...fields }).describe('All fields that the server has set');

export const KICK_REPLY = z.object({ id });

export const ANNOUNCE = z
  .strictObject({
    data: obeying(z.unknown(), checkData).describe(`Any JSON of at most ${LIMITS.dataBytes} bytes`),
    place: z
      .strictObject({
        ...position,
        radius: z.number().positive().max(MAX_RADIUS).describe('In units, or meters on the sphere'),
      })
      .meta({ ...ONE_PAIR, description: `Only for those within the radius. ${ONE_PAIR.description}` })
      .optional(),
    to: id.optional().describe('Only for this avatar'),
    group: id.optional().describe('Only for the members of this group'),
    space: space.optional().describe('Only for those in this space. A place lies in default without it'),
  })
  .refine(({ to, group, space, place }) => [to, group, space ?? place].filter(Boolean).length <= 1, {
    path: ['to'],
    error: 'or group cannot be given together with another audience',
  });
export const ANNOUNCE_REPLY = z.object({
  avatars: count.describe('The connected avatars that it was sent to'),
  missedProxies: z.array(z.string()).describe('The ids of proxies that did not confirm it'),
});

export type AvatarReport = z.infer<typeof AVATAR_REPLY>;
export type TeleportBody = z.infer<typeof TELEPORT>;
export type AnnounceBody = z.infer<typeof ANNOUNCE>;
export type Explanation = z.infer<typeof EXPLAIN_REPLY>;
export type SeenReason = (typeof SEEN_REASONS)[number];
