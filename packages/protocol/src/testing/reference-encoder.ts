import { ByteWriter } from '../byte-writer.ts';
import { differenceOrWhole } from '../difference.ts';
import { encodeJson } from '../json.ts';
import type { Neighbor, ServerMessage, Update } from '../messages.ts';
import { timeByte, toTimeSteps } from '../move-time.ts';
import { objectEntry, objectsRecord } from '../object-record.ts';
import { degreesToSteps, type Point, type Position } from '../positions.ts';
import {
  messageRecord,
  neighborsRecord,
  type PackedNeighbor,
  poseFields,
  replyRecord,
  writeNeighbor,
} from '../records.ts';
import { Section, ServerRecord, toSteps } from '../wire.ts';

/**
 * The inverse of `ServerDecoder`, for tests: plain and slow, where a shard writes updates straight from its
 * typed arrays. The entries of every section but `enter` must come in the order of the view.
 * After a welcome with `times`, a move without a `time` has the age 0. After one with `differences`, those are used.
 */
export class ReferenceEncoder {
  #view: PackedNeighbor[] = [];
  #ids: string[] = [];
  #time = 0;
  #times = false;
  #differences = false;

  encode(message: ServerMessage<Position>): Uint8Array {
    if (message.type === 'welcome') [this.#times, this.#differences] = [!!message.times, !!message.differences];
    if (message.type === 'spaceObjects') return encodeObjects(message.time, message.objects, message.space);
    if (message.type === 'update')
      return message.objects ? encodeObjects(message.time, message.objects) : this.#update(message);
    if (message.type === 'message') return encodeMessage(message);
    if (message.type === 'neighbors') return neighborsRecord(message.ref, message.neighbors.map(pack));
    return replyRecord(message);
  }

  #update({ time, reset, leave, enter, move, state, hop, trusted }: Update<Position>): Uint8Array {
    const out = new ByteWriter();
    out.varint(time - this.#time);
    this.#time = time;
    const present = { reset, leave, enter, move, state, hop, trusted };
    const names = Object.keys(Section) as (keyof typeof Section)[];
    out.varint(names.reduce((bits, name) => bits | (present[name] ? Section[name] : 0), 0));

    if (leave) out.varint(leave.length);
    for (const skip of this.#skips(leave ?? [])) out.varint(skip);
    const stays = (_: unknown, index: number): boolean => !reset && !leave?.includes(this.#ids[index]);
    this.#view = this.#view.filter(stays);
    this.#ids = this.#ids.filter(stays);

    if (enter) out.varint(enter.length);
    for (const entry of enter ?? []) {
      writeNeighbor(out, pack(entry));
      this.#view.push({ ...pack(entry), trusted: undefined });
      this.#ids.push(entry.id);
    }

    if (move) this.#move(out, move);
    if (state) this.#json(out, state, 'state');
    if (hop) out.varint(hop.length);
    for (const [i, skip] of this.#skips(hop?.map(({ id }) => id) ?? []).entries())
      out.varint(skip * 8 + (hop?.[i].hop ?? 0));
    if (trusted) this.#json(out, trusted, 'trusted');
    return record(ServerRecord.update, out);
  }

  #move(out: ByteWriter, entries: NonNullable<Update<Position>['move']>): void {
    const skips = this.#skips(entries.map(({ id }) => id));
    out.varint(entries.length);
    for (const [i, entry] of entries.entries()) {
      const { id, z, heading, time = this.#time, jump = false } = entry;
      const { x, y } = steps(entry);
      const known = this.#view[this.#ids.indexOf(id)];
      out.varint(skips[i] * 4 + poseFields(z ?? Number.NaN, heading ?? Number.NaN));
      out.signed(x - known.x);
      out.signed(y - known.y);
      if (z !== undefined) out.decimal(z);
      if (heading !== undefined) out.decimal(heading);
      if (this.#times) out.byte(timeByte(toTimeSteps(this.#time) - toTimeSteps(time), jump));
      Object.assign(known, { x, y });
    }
  }

  #json(
    out: ByteWriter,
    entries: { id: string; state?: unknown; trusted?: unknown }[],
    name: 'state' | 'trusted',
  ): void {
    const skips = this.#skips(entries.map(({ id }) => id));
    out.varint(entries.length);
    for (const [i, entry] of entries.entries()) {
      const [known, json] = [this.#view[this.#ids.indexOf(entry.id)], packState(entry[name])];
      out.varint(skips[i]);
      out.sized(this.#differences ? differenceOrWhole(known[name] ?? packState(null), json) : json);
      known[name] = json;
    }
  }

  #skips(ids: string[]): number[] {
    const places = ids.map((id) => this.#ids.indexOf(id));
    const skips = places.map((place, i) => place - (places[i - 1] ?? -1) - 1);
    if (skips.some((skip) => skip < 0)) throw new Error(`${ids} are not all in the view, in its order`);
    return skips;
  }
}

function packState(state: unknown): Uint8Array {
  return state === null ? new Uint8Array() : encodeJson(state);
}

function steps(position: Position): Point {
  if ('lat' in position) return { x: degreesToSteps(position.lng), y: degreesToSteps(position.lat) };
  return { x: toSteps(position.x), y: toSteps(position.y) };
}

function pack(neighbor: Neighbor<unknown, Position>): PackedNeighbor {
  const { id, z = Number.NaN, heading = Number.NaN, state, trusted = null } = neighbor;
  return { id, ...steps(neighbor), z, heading, state: packState(state), trusted: packState(trusted) };
}

function record(type: number, payload: ByteWriter): Uint8Array {
  const out = new ByteWriter();
  out.byte(type);
  out.sized(payload.view());
  return out.take();
}

function encodeMessage({ from, data, group, to }: Extract<ServerMessage, { type: 'message' }>): Uint8Array {
  if (!to) return messageRecord(from, encodeJson(data), group);
  const out = new ByteWriter();
  if (group !== undefined) out.text(group);
  out.text(from);
  out.sized(encodeJson(data));
  for (const value of [to.length, ...to]) out.varint(value);
  return record(group === undefined ? ServerRecord.messageToMany : ServerRecord.groupMessageToMany, out);
}

function encodeObjects(time: number, objects: NonNullable<Update<Position>['objects']>, space?: string): Uint8Array {
  const { whole = false, gone = [], set = [] } = objects;
  const entries = set.map((object) => {
    const { id, state, version, readOnly = false, expiresAt = 0 } = object;
    return objectEntry({ id, ...steps(object), state: packState(state), version, readOnly, expiresAt });
  });
  return objectsRecord(time, whole, gone, entries, space);
}
