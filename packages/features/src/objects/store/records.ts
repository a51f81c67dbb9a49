import type { StoredObject } from '../messages.pb.ts';
import { fullIdIn, SPOT_DIGITS } from '../names.ts';
import { type LimitedWrite, MAX_TILE_OBJECTS } from './exchange.ts';
import { SAME_STATE } from './object-scripts.ts';

// Objects and writes as the text that the scripts take and give.

/** All that is stored of an object. */
export type KeptObject = StoredObject & { creator?: string };

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function splitFullId(fullId: string): { prefix: string; id: string } {
  const end = fullId.indexOf('\n');
  return { prefix: fullId.slice(0, end), id: fullId.slice(end + 1) };
}

/** A record has only the digits of a spot, since its field names the space. */
const pathIn = (spot: string): string => spot.slice(-SPOT_DIGITS);

export function readRecord(fullId: string, record: string): KeptObject {
  const { prefix, id } = splitFullId(fullId);
  const [numbers, creator, state] = record.split('\n');
  const [version, path, x, y, readOnly, expiresAt] = numbers.split(' ');
  const object = { id, x: +x, y: +y, state: encoder.encode(state), version: +version, spot: prefix + path };
  return {
    ...object,
    readOnly: readOnly === '1',
    expiresAt: +expiresAt,
    ...(creator && { creator: JSON.parse(creator) }),
  };
}

export function importedRecord({ spot, x, y, readOnly, expiresAt, creator, state }: KeptObject): string {
  return `0 ${pathIn(spot)} ${x} ${y} ${+readOnly} ${expiresAt}\n${JSON.stringify(creator) ?? ''}\n${decoder.decode(state)}`;
}

export function pairs<Result>(flat: string[], read: (first: string, second: string) => Result): Result[] {
  return Array.from({ length: flat.length / 2 }, (_, index) => read(flat[2 * index], flat[2 * index + 1]));
}

export function fieldsOf({
  id,
  space,
  version,
  content,
  writer,
  maxInTile = MAX_TILE_OBJECTS,
}: LimitedWrite): (string | number)[] {
  const { spot = '', x = 0, y = 0, state, readOnly, ttlMs = '' } = content ?? {};
  const who = writer
    ? [JSON.stringify(writer.id), writer.x, writer.y, writer.reach, writer.maxObjects, writer.maxWorldObjects ?? '']
    : ['', 0, 0, 0, 0, ''];
  const text = state ? decoder.decode(state) : SAME_STATE;
  return [
    fullIdIn({ id, space }),
    version,
    pathIn(spot),
    x,
    y,
    text,
    readOnly === undefined ? '' : +readOnly,
    ttlMs,
    ...who,
    maxInTile,
  ];
}
