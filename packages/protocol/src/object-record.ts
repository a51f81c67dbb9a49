// A varint of Unix milliseconds, a varint that is 1 for the whole view, the ids that are gone, and the entries.
import { ByteReader, DecodeError } from './byte-reader.ts';
import { ByteWriter } from './byte-writer.ts';
import { parseJson } from './json.ts';
import type { ObjectEntry, Update } from './messages.ts';
import { type Geometry, type Position, STEPS_PER_DEGREE } from './positions.ts';
import { fromSteps, ObjectField, ServerRecord } from './wire.ts';

/** An object as services hold it: steps, 0 for no expiry, and no bytes for a null state. */
export interface PackedObject {
  id: string;
  x: number;
  y: number;
  state: Uint8Array;
  version: number;
  readOnly: boolean;
  expiresAt: number;
}

export function objectEntry({ id, x, y, state, version, readOnly, expiresAt }: PackedObject): Uint8Array {
  const out = new ByteWriter(state.length + 32);
  const timed = expiresAt ? ObjectField.expiresAt : 0;
  out.byte((readOnly ? ObjectField.readOnly : 0) | timed | (state.length > 0 ? ObjectField.state : 0));
  out.text(id);
  out.signed(x);
  out.signed(y);
  out.varint(version);
  if (expiresAt) out.varint(expiresAt);
  if (state.length > 0) out.sized(state);
  return out.view();
}

/** With `space`, it is the record that tells a gateway of a space other than `default`. */
export function objectsRecord(
  unixMs: number,
  whole: boolean,
  gone: string[],
  entries: Uint8Array[],
  space?: string,
): Uint8Array {
  const head = new ByteWriter(32);
  if (space !== undefined) head.text(space);
  head.varint(unixMs);
  head.varint(Number(whole));
  head.varint(gone.length);
  for (const id of gone) head.text(id);
  head.varint(entries.length);
  const length = entries.reduce((sum, entry) => sum + entry.length, head.length);
  const record = new ByteWriter(length + 16);
  record.byte(space === undefined ? ServerRecord.objects : ServerRecord.spaceObjects);
  record.varint(length);
  record.raw(head.view());
  for (const entry of entries) record.raw(entry);
  return record.view();
}

function readEntry(reader: ByteReader, sphere: boolean): ObjectEntry {
  const fields = reader.varint();
  // Entries have no length, so there is no way past a field of unknown size.
  if (fields >= 2 * ObjectField.state) throw new DecodeError('an object has an unknown field');
  const [id, x, y] = [reader.text(), reader.signed(), reader.signed()];
  const position = sphere
    ? { lat: y / STEPS_PER_DEGREE, lng: x / STEPS_PER_DEGREE }
    : { x: fromSteps(x), y: fromSteps(y) };
  const entry = { id, ...position, state: null, version: reader.varint() } as ObjectEntry;
  if (fields & ObjectField.readOnly) entry.readOnly = true;
  if (fields & ObjectField.expiresAt) entry.expiresAt = reader.varint();
  if (fields & ObjectField.state) entry.state = parseJson(reader.text());
  return entry;
}

/** As a client would get it. */
export function publicObject(object: PackedObject, geometry: Geometry | undefined): ObjectEntry<Position> {
  return readEntry(new ByteReader(objectEntry(object)), geometry === 'sphere');
}

export function readObjects(reader: ByteReader, sphere: boolean): Update {
  const time = reader.varint();
  const objects: Update['objects'] = reader.varint() & 1 ? { whole: true } : {};
  const gone: string[] = [];
  const set: ObjectEntry[] = [];
  for (let left = reader.varint(); left > 0; left--) gone.push(reader.text());
  for (let left = reader.varint(); left > 0; left--) set.push(readEntry(reader, sphere));
  if (gone.length > 0) objects.gone = gone;
  if (set.length > 0) objects.set = set;
  return { type: 'update', time, objects };
}
