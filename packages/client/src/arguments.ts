import {
  about,
  type ClientMessage,
  checkArea,
  checkAudience,
  checkCapacity,
  checkCoordinate,
  checkData,
  checkFlag,
  checkId,
  checkPlace,
  checkPosition,
  type Geometry,
  isJsonObject,
  LIMITS,
  type Limits,
  type Position,
} from '@kiwano/protocol';
import { KiwanoError } from './error.ts';
import type { Area, GivenPose, LatLng, Point, Pose, SendOptions, SpaceOption } from './types.ts';

type Check = (value: unknown, limits: Limits) => string | undefined;

export function badArgument(message: string): KiwanoError {
  return new KiwanoError('bad_argument', message);
}

/** Applies one of the server's own rules, so that a mistake shows at the call that made it. */
export function checked<T>(name: string, value: T, check: Check, limits: Limits = LIMITS): T {
  refuse(about(name, check(value, limits)));
  return value;
}

function refuse(problem: string | undefined): void {
  if (problem) throw badArgument(problem);
}

/** What the caller takes the world for, before it has said what it is. */
export function geometryOf(given: unknown, x: string, lat: string): Geometry {
  return isJsonObject(given) && given[x] === undefined && given[lat] !== undefined ? 'sphere' : 'plane';
}

function positionOf(given: Position, limits: Limits): Position {
  const { x, y, lat, lng } = given as Point & LatLng;
  return limits.geometry === 'sphere' ? { lat, lng } : { x, y };
}

/** For a value that is sent later, since the game may change its object meanwhile. */
export function snapshot(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value));
}

/** Copies only the pose, since games pass whole sprites and vectors. */
export function checkedPose(given: GivenPose<Position>, limits: Limits): Pose<Position> {
  if (typeof given !== 'object' || given === null) throw badArgument('the position must be an object');
  refuse(checkPosition(given, limits));
  const pose: Pose<Position> = positionOf(given, limits);
  for (const name of ['z', 'heading'] as const) {
    // A browser's geolocation gives null for what it does not know.
    const value = given[name] ?? undefined;
    if (value !== undefined) pose[name] = checked(name, value, checkCoordinate);
  }
  return pose;
}

export function checkedArea(area: Area<Position>, limits: Limits): Area<Position> {
  refuse(checkArea(area, limits));
  const { minX, minY, maxX, maxY, minLat, minLng, maxLat, maxLng } = area as Area & Area<LatLng>;
  return limits.geometry === 'sphere' ? { minLat, minLng, maxLat, maxLng } : { minX, minY, maxX, maxY };
}

export function checkedOptions<Options>(options: Options, example: string): Options {
  return checked('options', options, (value) =>
    isJsonObject(value) ? undefined : `must be an object, such as { ${example} }`,
  );
}

export function checkedSpace(space: string | undefined): string | undefined {
  return space === undefined ? space : checked('space', space, checkId);
}

export function checkedDensity(
  area: Area<Position> | null,
  options: SpaceOption = {},
  limits: Limits,
): ClientMessage<Position> {
  const space = checkedSpace(checkedOptions(options, 'space').space);
  return { type: 'density', area: area === null ? area : checkedArea(area, limits), space };
}

export interface Destination {
  space: string;
  pose: Pose<Position>;
}

export function checkedDestination(to: GivenPose<Position> & { space: string }, limits: Limits): Destination {
  return { pose: checkedPose(to, limits), space: checked('space', to.space, checkId) };
}

export function checkedCall(name: string, data: unknown, limits: Limits): Extract<ClientMessage, { type: 'call' }> {
  checked('name', name, checkId);
  return { type: 'call', name, data: data === undefined ? data : checked('data', data, checkData, limits) };
}

/** What each join of an avatar repeats. */
export interface Standing {
  featured?: boolean;
  capacity?: number;
  roaming?: boolean;
  relocatable?: boolean;
}

export function checkedStanding({ featured, capacity, roaming }: Standing): Standing {
  return {
    featured: checked('featured', featured ?? false, checkFlag) || undefined,
    capacity: checked('capacity', capacity ?? 0, checkCapacity) || undefined,
    roaming: checked('roaming', roaming ?? false, checkFlag) || undefined,
  };
}

type Send = Extract<ClientMessage<Position>, { type: 'send' }>;

export function checkedSend(data: unknown, options: SendOptions<Position>, limits: Limits): Send {
  // `send(data, id)` would otherwise tell everybody what was meant for one.
  checkedOptions(options, 'to');
  const message: Send = { type: 'send', data: checked('data', data, checkData, limits) };
  const { to, group, place, space } = options;
  refuse(checkAudience({ to, group, place }));
  if (to !== undefined) message.to = checked('to', to, checkId);
  if (group !== undefined) message.group = checked('group', group, checkId);
  if (place !== undefined) {
    refuse(checkPlace(place, limits));
    message.place = { ...positionOf(place, limits), radius: place.radius };
    if (space !== undefined) message.space = checkedSpace(space);
  } else if (space !== undefined) refuse('space may be given only with place');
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
