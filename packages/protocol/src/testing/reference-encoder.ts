import { ByteWriter } from '../byte-writer.ts';
import { encodeJson } from '../json.ts';
import type { Neighbor, ServerMessage, Update } from '../messages.ts';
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
 */
export class ReferenceEncoder {
  #view: PackedNeighbor[] = [];
  #ids: string[] = [];
  #time = 0;

  encode(message: ServerMessage): Uint8Array {
    if (message.type === 'update') return this.#update(message);
    if (message.type === 'message') return messageRecord(message.from, encodeJson(message.data), message.group);
    if (message.type === 'neighbors') return neighborsRecord(message.ref, message.neighbors.map(pack));
    return replyRecord(message);
  }

  #update({ time, reset, leave, enter, move, state, hop, trusted }: Update): Uint8Array {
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
      this.#view.push(pack(entry));
      this.#ids.push(entry.id);
    }

    if (move) this.#move(out, move);
    if (state) this.#state(out, state);
    if (hop) out.varint(hop.length);
    for (const [i, skip] of this.#skips(hop?.map(({ id }) => id) ?? []).entries())
      out.varint(skip * 8 + (hop?.[i].hop ?? 0));
    if (trusted)
      this.#state(
        out,
        trusted.map(({ id, trusted }) => ({ id, state: trusted })),
      );
    const record = new ByteWriter();
    record.byte(ServerRecord.update);
    record.sized(out.view());
    return record.take();
  }

  #move(out: ByteWriter, entries: NonNullable<Update['move']>): void {
    const skips = this.#skips(entries.map(({ id }) => id));
    out.varint(entries.length);
    for (const [i, { id, x, y, z, heading }] of entries.entries()) {
      const known = this.#view[this.#ids.indexOf(id)];
      out.varint(skips[i] * 4 + poseFields(z ?? Number.NaN, heading ?? Number.NaN));
      out.signed(toSteps(x) - known.x);
      out.signed(toSteps(y) - known.y);
      if (z !== undefined) out.decimal(z);
      if (heading !== undefined) out.decimal(heading);
      Object.assign(known, { x: toSteps(x), y: toSteps(y) });
    }
  }

  #state(out: ByteWriter, entries: NonNullable<Update['state']>): void {
    const skips = this.#skips(entries.map(({ id }) => id));
    out.varint(entries.length);
    for (const [i, { state }] of entries.entries()) {
      out.varint(skips[i]);
      out.sized(packState(state));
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

function pack({ id, x, y, z = Number.NaN, heading = Number.NaN, state }: Neighbor): PackedNeighbor {
  return { id, x: toSteps(x), y: toSteps(y), z, heading, state: packState(state) };
}
