import { ERROR, id, ONE_PAIR, obeying, position } from '@kiwano/allocator-core';
import { checkState, checkTtl, type Limits, MAX_RADIUS } from '@kiwano/protocol';
import { z } from 'zod';

const version = z.int().min(0);
const key = id.optional().describe('With the same key, the same write applies once within 60 s');
const given = (what: z.ZodType<number, number>): z.ZodType<number> =>
  z.preprocess((text) => (typeof text === 'string' && text.trim() !== '' ? Number(text) : text), what);
const space = id.optional().describe('Without it, default');
const anywhere = given(z.number()).optional();

export const OBJECT = z
  .object({
    id,
    space,
    ...position,
    state: z.unknown().describe('Any JSON. Null if it has none'),
    version,
    readOnly: z.literal(true).optional(),
    expiresAt: z.int().optional().describe('In Unix milliseconds'),
  })
  .meta(ONE_PAIR);

export const OBJECT_QUERY = z.strictObject({ id, space });

export const OBJECTS_QUERY = z.strictObject({
  space,
  x: anywhere,
  y: anywhere,
  lat: anywhere,
  lng: anywhere,
  radius: given(z.number().positive().max(MAX_RADIUS)).describe('In units, or meters on the sphere'),
});

export const OBJECTS_REPLY = z.object({
  objects: z.array(OBJECT).describe('Nearest first'),
  truncated: z.boolean().describe('Some may be missing: ask for a smaller radius'),
});

const PUT = z.strictObject({
  id,
  space,
  ...position,
  state: z.unknown().optional(),
  version: version.describe('The one to replace. 0 creates'),
  ttlMs: obeying(z.int().nullable(), checkTtl).optional().describe('Null ends the expiry. Left out, it stays'),
  readOnly: z.boolean().optional().describe('Whether players are kept from changing it. Left out, it stays'),
  expiresAt: z.int().optional().describe('Ignored, so that an object can be put back as it was read'),
  key,
});

export type ObjectPut = z.infer<typeof PUT>;

export function objectPut(limits: Limits): z.ZodType<ObjectPut> {
  const state = obeying(z.unknown(), checkState, limits)
    .optional()
    .describe(`Any JSON of at most ${limits.stateBytes} bytes. Left out, it stays`);
  return PUT.extend({ state }).meta(ONE_PAIR);
}

export const OBJECT_DELETE = z.strictObject({ id, space, version: given(version), key });

export const WRITE_REPLY = z.object({ version });

export const WRITE_REFUSAL = ERROR.extend({ version: version.optional() }).describe(
  'conflict: `version` is the current one, or 0. limit_reached: the tile is full',
);
