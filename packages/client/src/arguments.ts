import {
  type ClientMessage,
  checkCoordinate,
  checkData,
  checkId,
  isJsonObject,
  LIMITS,
  type Limits,
} from '@kiwano/protocol';
import { KiwanoError } from './error.ts';
import type { Pose } from './types.ts';

type Check = (value: unknown, limits: Limits) => string | undefined;

export function badArgument(message: string): KiwanoError {
  return new KiwanoError('bad_argument', message);
}

/** Applies one of the server's own rules, so that a mistake shows at the call that made it. */
export function checked<T>(name: string, value: T, check: Check, limits: Limits = LIMITS): T {
  const problem = check(value, limits);
  if (problem) throw badArgument(`${name} ${problem}`);
  return value;
}

/** For a value that is sent later, since the game may change its object meanwhile. */
export function snapshot(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

/** Copies only the pose, since games pass whole sprites and vectors. */
export function checkedPose(given: Pose): Pose {
  if (typeof given !== 'object' || given === null) throw badArgument('the position must be an object');
  const pose: Pose = { x: checked('x', given.x, checkCoordinate), y: checked('y', given.y, checkCoordinate) };
  if (given.z !== undefined) pose.z = checked('z', given.z, checkCoordinate);
  if (given.heading !== undefined) pose.heading = checked('heading', given.heading, checkCoordinate);
  return pose;
}

type Send = Extract<ClientMessage, { type: 'send' }>;

export function checkedSend(data: unknown, options: { to?: string }, limits: Limits): Send {
  // `send(data, id)` would otherwise tell everybody what was meant for one.
  checked('options', options, (value) => (isJsonObject(value) ? undefined : 'must be an object, such as { to }'));
  const message: Send = { type: 'send', data: checked('data', data, checkData, limits) };
  if (options.to !== undefined) message.to = checked('to', options.to, checkId);
  return message;
}

export function checkedUrl(given: string | URL): URL {
  try {
    const url = new URL(given);
    if (/^(http|ws)s?:$/.test(url.protocol)) return url;
  } catch {
    // Falls through to the same advice as a wrong scheme.
  }
  throw badArgument(`url must start with http://, https://, ws:// or wss://, unlike "${given}"`);
}
