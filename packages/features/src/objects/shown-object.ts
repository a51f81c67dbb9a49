import { type Geometry, type ObjectEntry, type Position, publicObject } from '@kiwano/protocol';
import type { StoredObject } from './messages.pb.ts';
import { spaceIn } from './names.ts';

/** As the server API and an export give it: a client's form, and the space unless that is `default`. */
export function shownObject(
  object: StoredObject,
  geometry: Geometry | undefined,
): ObjectEntry<Position> & { space?: string } {
  return { space: spaceIn(object.spot), ...publicObject(object, geometry) };
}
