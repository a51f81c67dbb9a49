import { checkCoordinate, checkId, LIMITS, type Limits } from '@kiwano/protocol';
import { z } from 'zod';

/** A game server is held to the same rules, in the same words, as a client. */
export function obeying<Schema extends z.ZodType>(
  schema: Schema,
  check: (value: unknown, limits: Limits) => string | undefined,
  limits: Limits = LIMITS,
): Schema {
  return schema.superRefine((value, context) => {
    const problem = check(value, limits);
    if (problem) context.addIssue(problem);
  });
}

export const id = obeying(z.string(), checkId).meta({ minLength: 1, maxLength: LIMITS.idCharacters });
export const coordinate = obeying(z.number(), checkCoordinate).meta({
  minimum: -LIMITS.coordinate,
  maximum: LIMITS.coordinate,
});
export const position = {
  x: coordinate.optional(),
  y: coordinate.optional(),
  lat: z.number().min(-90).max(90).optional(),
  lng: z.number().min(-180).max(180).optional(),
};
/** Which pair it must be is checked when the geometry is known. */
export const ONE_PAIR = {
  description: 'With x and y on the plane, and lat and lng in degrees on the sphere',
  oneOf: [{ required: ['x', 'y'] }, { required: ['lat', 'lng'] }],
};
export const count = z.int().min(0);

export const ERROR = z.object({ code: z.string(), message: z.string() });

/** A position that cannot be read is left to the join to refuse, which says why. */
const hint = (limit: number): z.ZodCatch<z.ZodOptional<z.ZodCoercedNumber>> =>
  z.coerce.number().min(-limit).max(limit).optional().catch(undefined).describe('Where the client will be');

export const CONNECT_QUERY = z.object({
  avoid: z.string().max(2048).optional().describe('The URL of a proxy that the client could not open'),
  space: z.string().optional().catch(undefined).describe('The space that the client will be in'),
  x: hint(LIMITS.coordinate),
  y: hint(LIMITS.coordinate),
  lat: hint(90),
  lng: hint(180),
});

export const CONNECT_REPLY = z.object({ url: z.string().describe("The proxy's WebSocket URL") });

export const FLEET_REPLY = z.object({
  shards: z.array(
    z.object({
      id: z.string(),
      address: z.string(),
      status: z.enum(['idle', 'active', 'draining']),
      hosted: count,
      outBorder: count,
      transfers: count,
    }),
  ),
  proxies: z.array(z.object({ id: z.string(), url: z.string(), connections: count })),
});

export const ID_QUERY = z.strictObject({ id });

export const API_REFUSALS = {
  401: ERROR.describe('unauthorized: the key is missing or wrong'),
  503: ERROR.describe('unavailable: a part of the fleet does not answer. Try again after Retry-After'),
};
export const API_ERRORS = { ...API_REFUSALS, 400: ERROR.describe('bad_request: the message names the field') };
