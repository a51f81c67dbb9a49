import { checkCoordinate, checkRef } from './checks.ts';
import { readClientFrame } from './client-frame.ts';
import { clientSchema } from './client-schema.ts';
import { isJsonObject } from './json.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { ClientMessage, Ref } from './messages.ts';

export type ParsedClientMessage = { message: ClientMessage } | { problem: string; ref?: Ref };

const schemas = new WeakMap<Limits, ReturnType<typeof clientSchema>>();

/**
 * Reads and validates one frame from a client, and never throws. Pass the same `limits` object each
 * time, since a schema is built for each one.
 */
export function parseClientMessage(data: Uint8Array, binary: boolean, limits: Limits = LIMITS): ParsedClientMessage {
  const read = readObject(data, binary, limits, false);
  return 'problem' in read ? read : checkClientMessage(read.value, limits);
}

export function readObject(
  data: Uint8Array,
  binary: boolean,
  limits: Limits,
  gateway: boolean,
): { value: Record<string, unknown> } | { problem: string } {
  if (data.length > limits.frameBytes) {
    return { problem: `the frame takes ${data.length} bytes, over the limit of ${limits.frameBytes}` };
  }
  let value: unknown;
  try {
    value = readClientFrame(data, binary, gateway);
  } catch (error) {
    return { problem: `the frame cannot be read: ${(error as Error).message}` };
  }
  return isJsonObject(value) ? { value } : { problem: 'a message must be a JSON object' };
}

export function checkClientMessage(value: Record<string, unknown>, limits: Limits): ParsedClientMessage {
  const move = plainMove(value, limits);
  return move ? { message: move } : validate(value, limits);
}

/** Nearly all traffic is valid moves without a `ref`, so they skip the schema. */
function plainMove(value: Record<string, unknown>, limits: Limits): ClientMessage | undefined {
  const { type, ref, x, y, z, heading } = value;
  if (type !== 'move' || ref !== undefined || !isCoordinate(x, limits) || !isCoordinate(y, limits)) return undefined;
  const move: ClientMessage = { type, x, y };
  if (isCoordinate(z, limits)) move.z = z;
  if (isCoordinate(heading, limits)) move.heading = heading;
  return move.z === z && move.heading === heading ? move : undefined;
}

function isCoordinate(value: unknown, limits: Limits): value is number {
  return checkCoordinate(value, limits) === undefined;
}

function validate(value: Record<string, unknown>, limits: Limits): ParsedClientMessage {
  let schema = schemas.get(limits);
  if (!schema) {
    schema = clientSchema(limits);
    schemas.set(limits, schema);
  }
  const result = schema.safeParse(value);
  if (result.success) return { message: result.data };
  const [{ path, message }] = result.error.issues;
  const problem = `${path.join('.')} ${message}`;
  return checkRef(value.ref, limits) ? { problem } : { problem, ref: value.ref as Ref };
}
