import { checkAudience, checkCoordinate, checkRef, checkTime } from './checks.ts';
import { readClientFrame } from './client-frame.ts';
import { clientSchema } from './client-schema.ts';
import { isJsonObject } from './json.ts';
import { LIMITS, type Limits } from './limits.ts';
import type { ClientMessage, Place, Timing } from './messages.ts';
import { checkArea, checkPlace, checkPosition } from './position-checks.ts';
import { type Area, internalArea, internalPoint, type Point } from './positions.ts';
import type { Ref } from './ref.ts';

export type ParsedClientMessage = { message: ClientMessage } | { problem: string; ref?: Ref };

const schemas = new WeakMap<Limits, ReturnType<typeof clientSchema>>();

/**
 * Reads and validates one frame from a client, and never throws. The result is in the internal form.
 * Pass the same `limits` object each time, since a schema is built for each one.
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
    value = readClientFrame(data, binary, gateway, limits.geometry === 'sphere');
  } catch (error) {
    return { problem: `the frame cannot be read: ${(error as Error).message}` };
  }
  return isJsonObject(value) ? { value } : { problem: 'a message must be a JSON object' };
}

export function checkClientMessage(value: Record<string, unknown>, limits: Limits): ParsedClientMessage {
  const move = plainMove(value, limits);
  const parsed = move ? { message: move } : validate(value, limits);
  if ('message' in parsed && parsed.message.type === 'move') copyTiming(value, parsed.message);
  return parsed;
}

/** Values of another kind are ignored, as they were when these fields had no meaning. */
export function copyTiming({ time, jump }: { time?: unknown; jump?: unknown }, move: Timing): void {
  if (time !== undefined && !checkTime(time)) move.time = time as number;
  if (jump === true) move.jump = true;
}

/** Nearly all traffic is valid moves without a `ref`, so they skip the schema. */
function plainMove(value: Record<string, unknown>, limits: Limits): ClientMessage | undefined {
  const { type, ref, z, heading } = value;
  const sphere = limits.geometry === 'sphere';
  if (type !== 'move' || ref !== undefined || (sphere && checkPosition(value, limits))) return undefined;
  const { x, y } = sphere ? pointIn(value, limits) : value;
  if (!isCoordinate(x, limits) || !isCoordinate(y, limits)) return undefined;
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
  const issue = result.error?.issues[0];
  const message = result.data as ClientMessage;
  const problem = issue ? `${issue.path.join('.')} ${issue.message}` : locate(message, value, limits);
  if (!problem) return { message };
  return checkRef(value.ref, limits) ? { problem } : { problem, ref: value.ref as Ref };
}

/** Of a value that has passed `checkPosition`. */
export function pointIn(value: unknown, limits: Limits): Point {
  return internalPoint(value as Point, limits.geometry);
}

/** Gives a message the position, place or area of the value that it was read from, or says what is wrong with that. */
function locate(message: ClientMessage, value: Record<string, unknown>, limits: Limits): string | undefined {
  const { place, area } = value;
  let problem: string | undefined;
  if (
    message.type === 'join' ||
    message.type === 'move' ||
    message.type === 'travel' ||
    message.type === 'object.put'
  ) {
    problem = checkPosition(value, limits);
    if (!problem) Object.assign(message, pointIn(value, limits));
  } else if (message.type === 'send') {
    problem = checkAudience(value) ?? (place === undefined ? undefined : checkPlace(place, limits));
    if (message.space !== undefined && place === undefined) problem ??= 'space may be given only with place';
    if (!problem && place) message.place = { ...pointIn(place, limits), radius: (place as Place).radius };
  } else if (message.type === 'density' && area === null) {
    message.area = null;
  } else if (message.type === 'watch' || message.type === 'density') {
    problem = checkArea(area, limits);
    if (!problem) message.area = internalArea(area as Area, limits.geometry);
  }
  return problem;
}
