import { ByteWriter } from './byte-writer.ts';
import type { ServerMessage } from './messages.ts';
import type { Position } from './positions.ts';
import type { Ref } from './ref.ts';
import { Field, ServerRecord } from './wire.ts';

const payload = new ByteWriter();

function record(type: number): Uint8Array {
  const whole = new ByteWriter(payload.length + 9);
  whole.byte(type);
  whole.sized(payload.view());
  payload.length = 0;
  return whole.view();
}

/** An avatar as services hold it: steps, NaN for a `z` or `heading` never set, and no bytes for a null state. */
export interface PackedNeighbor {
  id: string;
  x: number;
  y: number;
  z: number;
  heading: number;
  state: Uint8Array;
  trusted?: Uint8Array;
}

/** The `Field` bits of those of `z` and `heading` that are set. */
export function poseFields(z: number, heading: number): number {
  return (Number.isNaN(z) ? 0 : Field.z) | (Number.isNaN(heading) ? 0 : Field.heading);
}

/** One entry of an update's `enter` section, or of a `neighbors` record. */
export function writeNeighbor(out: ByteWriter, { id, x, y, z, heading, state }: PackedNeighbor): void {
  const fields = poseFields(z, heading) | (state.length > 0 ? Field.state : 0);
  out.byte(fields);
  out.text(id);
  out.signed(x);
  out.signed(y);
  if (fields & Field.z) out.decimal(z);
  if (fields & Field.heading) out.decimal(heading);
  if (fields & Field.state) out.sized(state);
}

/** JSON text, where no bytes stand for null. */
export function writeJson(out: ByteWriter, json: Uint8Array): void {
  if (json.length > 0) out.sized(json);
  else out.text('null');
}

/** An update's section `state` or `trusted`. `places` are in ascending order. */
export function writeJsonSection(out: ByteWriter, places: number[], jsonAt: (place: number) => Uint8Array): void {
  out.varint(places.length);
  for (const [i, place] of places.entries()) {
    out.varint(i === 0 ? place : place - places[i - 1] - 1);
    writeJson(out, jsonAt(place));
  }
}

/** Rare replies travel as their JSON text, without `type`, so that they can gain fields. Positions are public. */
export function replyRecord(
  message: Exclude<ServerMessage<Position>, { type: 'update' | 'neighbors' | 'message' }>,
): Uint8Array {
  const { type, ...fields } = message;
  payload.raw(new TextEncoder().encode(JSON.stringify(fields)));
  return record(ServerRecord[type]);
}

/** The `ref` as JSON text (empty if there is none), a count, and the entries. An update's section `trusted` may follow. */
export function neighborsRecord(ref: Ref | undefined, neighbors: PackedNeighbor[]): Uint8Array {
  payload.text(ref === undefined ? '' : JSON.stringify(ref));
  payload.varint(neighbors.length);
  for (const neighbor of neighbors) writeNeighbor(payload, neighbor);
  const places = [...neighbors.keys()].filter((place) => neighbors[place].trusted?.length);
  if (places.length > 0) writeJsonSection(payload, places, (place) => neighbors[place].trusted as Uint8Array);
  return record(ServerRecord.neighbors);
}

/** The group as text if there is one, the sender's id as text, and `data` as JSON text. */
export function messageRecord(from: string, data: Uint8Array, group?: string): Uint8Array {
  if (group !== undefined) payload.text(group);
  payload.text(from);
  payload.sized(data);
  return record(group === undefined ? ServerRecord.message : ServerRecord.groupMessage);
}
