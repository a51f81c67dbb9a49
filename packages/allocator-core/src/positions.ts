import { checkPosition, type Geometry, internalPoint, LIMITS, type Point, type Position } from '@kiwano/protocol';
import { HttpError } from './http-error.ts';
import type { ShardCaller } from './shard-caller.ts';

const FIELDS = { plane: ['x', 'y'], sphere: ['lat', 'lng'] } as const;

export const geometryOf = (shard: { geometry: string }): Geometry => (shard.geometry === 'sphere' ? 'sphere' : 'plane');

/** An allocator has no geometry of its own, so it cannot disagree with its shards. */
export async function worldGeometry(shards: ShardCaller): Promise<Geometry> {
  for (const patience = shards.patience(); shards.list.length === 0; ) await patience.wait('a shard does not answer');
  return geometryOf(shards.list.find(({ status }) => status === 'active') ?? shards.list[0]);
}

/** The internal form of a position that a request has at `path`. The schemas pass both public forms. */
export function readPosition(
  given: Partial<Record<'x' | 'y' | 'lat' | 'lng', number>>,
  geometry: Geometry,
  path: string,
): Point {
  const stray = FIELDS[geometry === 'sphere' ? 'plane' : 'sphere'].find((field) => given[field] !== undefined);
  const problem =
    checkPosition(given, { ...LIMITS, geometry }) ?? (stray && `${stray} has no meaning on a ${geometry}`);
  if (problem) throw new HttpError('bad_request', `${path}/${problem}`);
  return internalPoint(given as Position, geometry);
}
