import { ByteReader, DecodeError } from './byte-reader.ts';
import { parseJson } from './json.ts';
import type { Neighbor, Pose, ServerMessage, Timing, Update } from './messages.ts';
import { JUMP_BIT, timeOfByte } from './move-time.ts';
import { readObjects } from './object-record.ts';
import { type Point, type Position, STEPS_PER_DEGREE } from './positions.ts';
import { readChangedText, readMessage, readMessageToMany, readReply } from './record-readers.ts';
import type { Ref } from './ref.ts';
import { Field, fromSteps, Section, ServerRecord } from './wire.ts';

/** Records count from 1. Those without a form of their own are JSON. */
const RECORD_NAMES = Object.keys(ServerRecord);

/** An avatar in the ordered view. Its position is in steps, so that adding differences never drifts. */
interface Seen {
  id: string;
  x: number;
  y: number;
  /** As JSON text, kept only if differences can come. */
  state?: string;
  trusted?: string;
  left?: true;
}

/**
 * Turns the binary frames of one connection into the messages of the JSON protocol. Updates name avatars
 * by their place in the view and carry differences, so it must see every frame, in order. Positions come out
 * in the public form of the geometry that the welcome names, which a caller that knows it can state as `At`.
 */
export class ServerDecoder<At extends Position = Point> {
  #view: Seen[] = [];
  #time = 0;
  /** Objects are stamped by the proxy's clock, and avatars by a shard's. */
  #shownTime = 0;
  #sphere = false;
  #times = false;
  #differences = false;

  /** Throws `DecodeError` on a malformed frame, after which the connection cannot go on. */
  decode(frame: Uint8Array): ServerMessage<At>[] {
    const messages: ServerMessage[] = [];
    const records = new ByteReader(frame);
    while (!records.done) {
      const type = records.byte();
      const start = records.skip(records.varint());
      const message = this.#record(type, new ByteReader(frame, start, records.offset));
      if (message) messages.push(message);
    }
    return messages as ServerMessage<At>[];
  }

  #record(type: number, reader: ByteReader): ServerMessage | undefined {
    switch (type) {
      case ServerRecord.update:
        return this.#inOrder(this.#update(reader));
      case ServerRecord.objects:
        return this.#inOrder(readObjects(reader, this.#sphere));
      case ServerRecord.spaceObjects: {
        const space = reader.text();
        const { time, objects = {} } = readObjects(reader, this.#sphere);
        return { type: 'spaceObjects', space, time, objects };
      }
      case ServerRecord.message:
        return readMessage(reader);
      case ServerRecord.neighbors:
        return this.#neighbors(reader);
      case ServerRecord.messageToMany:
        return readMessageToMany(reader);
      case ServerRecord.groupMessage:
      case ServerRecord.groupMessageToMany: {
        const group = reader.text();
        return { ...(type === ServerRecord.groupMessage ? readMessage : readMessageToMany)(reader), group };
      }
    }
    const reply = readReply(RECORD_NAMES[type - 1], reader);
    if (reply?.type === 'welcome') {
      this.#sphere = reply.world?.geometry === 'sphere';
      this.#times = !!reply.times;
      this.#differences = !!reply.differences;
    }
    return reply;
  }

  #inOrder(update: Update): Update {
    if (update.time < this.#shownTime) update.time = this.#shownTime;
    else this.#shownTime = update.time;
    return update;
  }

  #neighbors(reader: ByteReader): ServerMessage {
    const ref = parseJson(reader.text()) as Ref | null;
    const neighbors = this.#entries(reader, reader.varint(), []);
    readSection(reader, reader.done ? 0 : reader.varint(), neighbors, (neighbor) => {
      neighbor.trusted = parseJson(reader.text());
    });
    return ref === null ? { type: 'neighbors', neighbors } : { type: 'neighbors', ref, neighbors };
  }

  #update(reader: ByteReader): Update {
    this.#time += reader.varint();
    const update: Update = { type: 'update', time: this.#time };
    const sections = reader.varint();
    if (sections & Section.reset) {
      update.reset = true;
      this.#view.length = 0;
    }
    const leaves = sections & Section.leave && reader.varint();
    if (leaves) update.leave = this.#leave(reader, leaves);
    const enters = sections & Section.enter && reader.varint();
    if (enters) update.enter = this.#entries(reader, enters, this.#view);
    const moves = sections & Section.move && reader.varint();
    if (moves) update.move = this.#move(reader, moves);
    const states = sections & Section.state && reader.varint();
    if (states) update.state = this.#json(reader, states, 'state');
    const hops = sections & Section.hop && reader.varint();
    if (hops) update.hop = readSection(reader, hops, this.#view, ({ id }, hop) => ({ id, hop }), 8);
    const trusted = sections & Section.trusted && reader.varint();
    if (trusted) update.trusted = this.#json(reader, trusted, 'trusted');
    return update;
  }

  #leave(reader: ByteReader, count: number): string[] {
    const ids = readSection(reader, count, this.#view, (seen) => {
      seen.left = true;
      return seen.id;
    });
    this.#view = this.#view.filter(({ left }) => !left);
    return ids;
  }

  #entries(reader: ByteReader, count: number, view: Seen[]): Neighbor[] {
    const entries: Neighbor[] = [];
    while (entries.length < count) {
      const fields = reader.varint();
      // Entries have no length, so there is no way past a field of unknown size.
      if (fields > (Field.z | Field.heading | Field.state)) throw new DecodeError('an entry has an unknown field');
      const seen: Seen = { id: reader.text(), x: reader.signed(), y: reader.signed(), state: '' };
      const { id, x, y } = seen;
      const entry = (
        this.#sphere
          ? { id, lat: y / STEPS_PER_DEGREE, lng: x / STEPS_PER_DEGREE, state: null }
          : { id, x: fromSteps(x), y: fromSteps(y), state: null }
      ) as Neighbor;
      readPoseFields(reader, fields, entry);
      if (fields & Field.state) entry.state = this.#parse(seen, 'state', reader.text());
      view.push(seen);
      entries.push(entry);
    }
    return entries;
  }

  #move(reader: ByteReader, count: number): Update['move'] {
    const read = (seen: Seen, fields: number): Pose & { id: string } => {
      seen.x += reader.signed();
      seen.y += reader.signed();
      const entry = (
        this.#sphere
          ? { id: seen.id, lat: seen.y / STEPS_PER_DEGREE, lng: seen.x / STEPS_PER_DEGREE }
          : { id: seen.id, x: fromSteps(seen.x), y: fromSteps(seen.y) }
      ) as Pose & Timing & { id: string };
      readPoseFields(reader, fields, entry);
      if (this.#times) {
        const byte = reader.byte();
        entry.time = timeOfByte(byte, this.#time);
        if (byte & JUMP_BIT) entry.jump = true;
      }
      return entry;
    };
    return readSection(reader, count, this.#view, read, 4);
  }

  #json<Name extends 'state' | 'trusted'>(reader: ByteReader, count: number, name: Name): Update[Name] {
    return readSection<Seen, object>(reader, count, this.#view, (seen) => ({
      id: seen.id,
      [name]: this.#parse(seen, name, readChangedText(reader, seen[name])),
    })) as Update[Name];
  }

  #parse(seen: Seen, name: 'state' | 'trusted', text: string): unknown {
    if (this.#differences) seen[name] = text;
    return parseJson(text);
  }
}

/** Entries that begin with a skip in `list`. That varint is the skip times `scale`, plus a number for `read`. */
function readSection<Item, Entry>(
  reader: ByteReader,
  count: number,
  list: Item[],
  read: (item: Item, low: number) => Entry,
  scale: number = 1,
): Entry[] {
  const entries: Entry[] = [];
  for (let index = 0; entries.length < count; index++) {
    const head = reader.varint();
    index += Math.floor(head / scale);
    if (index >= list.length) throw new DecodeError('an entry points past the end of the view');
    entries.push(read(list[index], head % scale));
  }
  return entries;
}

function readPoseFields(reader: ByteReader, fields: number, pose: Pose): void {
  if (fields & Field.z) pose.z = reader.decimal();
  if (fields & Field.heading) pose.heading = reader.decimal();
}
