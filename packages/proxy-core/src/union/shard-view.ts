import { type ByteReader, Field, JUMP_BIT, Section, timeOfByte } from '@kiwano/protocol';
import { RECENT_JUMP_FIELD } from '@kiwano/rpc/messages';
import { grown } from './grown.ts';
import { News, NO_STATE, NONE, type Union } from './union.ts';

/** The values of a place. */
const [X, Y, Z, HEADING, HOP, TIME, WIDTH] = [0, 1, 2, 3, 4, 5, 6];

/** The part of a union that one shard describes. It passes on what it is the union's source for. */
export class ShardView {
  readonly #number: number;
  readonly #union: Union;
  /** By place in the shard's list. */
  #slots = new Int32Array(64);
  #values = new Float64Array(64 * WIDTH);
  readonly #states: Uint8Array[] = [];
  /** By the union's slot, for the few who have one. */
  readonly #trusted = new Map<number, Uint8Array>();

  constructor(number: number, union: Union) {
    this.#number = number;
    this.#union = union;
  }

  get length(): number {
    return this.#states.length;
  }

  get ids(): string[] {
    return Array.from(this.#slots.subarray(0, this.length), (slot) => this.#union.ids[slot]);
  }

  /** Takes an update's payload after the time. Its moves have times. */
  read(update: ByteReader, unixMs: number): void {
    const sections = update.varint();
    if (sections & Section.reset) this.clear();
    if (sections & Section.leave) this.#leave(update);
    if (sections & Section.enter) for (let left = update.varint(); left > 0; left--) this.#enter(update, unixMs);
    if (sections & Section.move) this.#move(update, unixMs);
    if (sections & Section.state) this.#state(update);
    if (sections & Section.hop) this.#hop(update);
    if (sections & Section.trusted) this.#readTrusted(update);
  }

  clear(): void {
    this.#union.lose(Array.from(this.#slots.subarray(0, this.length)), this.#number);
    this.#states.length = 0;
    this.#trusted.clear();
  }

  /** Becomes the source of those who have none, or one that is more hops away and so hears less often. */
  offer(byHop: boolean): void {
    const { source, sourceHop } = this.#union;
    for (let place = 0, slots = this.#slots, { length } = this; place < length; place++) {
      const slot = slots[place];
      if (source[slot] === NONE || (byHop && this.#values[WIDTH * place + HOP] < sourceHop[slot])) this.#lead(place);
    }
  }

  #lead(place: number): void {
    const [union, values, slot, at] = [this.#union, this.#values, this.#slots[place], WIDTH * place];
    if (union.source[slot] !== this.#number) union.changeSource(slot, this.#number);
    union.sourceHop[slot] = values[at + HOP];
    union.place(slot, values[at + X], values[at + Y], values[at + TIME]);
    union.turn(slot, values[at + Z], values[at + HEADING]);
    union.setState(slot, this.#states[place]);
    union.setTrusted(slot, this.#trusted.get(slot) ?? NO_STATE);
  }

  #leads(place: number): boolean {
    return this.#union.source[this.#slots[place]] === this.#number;
  }

  #leave(update: ByteReader): void {
    const [slots, states] = [this.#slots, this.#states];
    const lost: number[] = [];
    let left = update.varint();
    let from = update.varint();
    let to = from;
    for (; left > 0; left--) {
      lost.push(slots[from++]);
      const end = left > 1 ? from + update.varint() : states.length;
      slots.copyWithin(to, from, end);
      this.#values.copyWithin(WIDTH * to, WIDTH * from, WIDTH * end);
      while (from < end) states[to++] = states[from++];
    }
    states.length = to;
    if (this.#trusted.size > 0) for (const slot of lost) this.#trusted.delete(slot);
    this.#union.lose(lost, this.#number);
  }

  #enter(update: ByteReader, unixMs: number): void {
    const place = this.length;
    if (place === this.#slots.length) {
      this.#slots = grown(this.#slots, 2 * place);
      this.#values = grown(this.#values, 2 * WIDTH * place);
    }
    const fields = update.varint();
    const slot = this.#union.gain(update.text());
    this.#slots[place] = slot;
    this.#values.set([update.signed(), update.signed(), Number.NaN, Number.NaN, 0, unixMs], WIDTH * place);
    this.#readPose(update, place, fields);
    this.#states.push(fields & Field.state ? new Uint8Array(update.sized()) : NO_STATE);
    if (fields & RECENT_JUMP_FIELD) this.#union.noteJump(slot);
    if (this.#union.source[slot] === NONE) this.#lead(place);
  }

  #move(update: ByteReader, unixMs: number): void {
    const [union, values, slots, number] = [this.#union, this.#values, this.#slots, this.#number];
    const { source, news } = union;
    for (let left = update.varint(), place = 0; left > 0; left--, place++) {
      const head = update.varint();
      place += head >> 2;
      const at = WIDTH * place;
      const x = values[at + X] + update.signed();
      const y = values[at + Y] + update.signed();
      if (head & 3) this.#readPose(update, place, head);
      const byte = update.byte();
      const timeMs = timeOfByte(byte, unixMs);
      values[at + X] = x;
      values[at + Y] = y;
      values[at + TIME] = timeMs;
      const slot = slots[place];
      if (byte & JUMP_BIT) union.noteJump(slot);
      if (source[slot] !== number) continue;
      if (byte & JUMP_BIT) news[slot] |= News.jump;
      union.place(slot, x, y, timeMs);
      if (head & 3) union.turn(slot, values[at + Z], values[at + HEADING]);
    }
  }

  #readPose(update: ByteReader, place: number, fields: number): void {
    if (fields & Field.z) this.#values[WIDTH * place + Z] = update.decimal();
    if (fields & Field.heading) this.#values[WIDTH * place + HEADING] = update.decimal();
  }

  #state(update: ByteReader): void {
    for (let left = update.varint(), place = 0; left > 0; left--, place++) {
      place += update.varint();
      this.#states[place] = new Uint8Array(update.sized());
      if (this.#leads(place)) this.#lead(place);
    }
  }

  #readTrusted(update: ByteReader): void {
    for (let left = update.varint(), place = 0; left > 0; left--, place++) {
      place += update.varint();
      this.#trusted.set(this.#slots[place], new Uint8Array(update.sized()));
      if (this.#leads(place)) this.#lead(place);
    }
  }

  #hop(update: ByteReader): void {
    for (let left = update.varint(), place = 0; left > 0; left--, place++) {
      const head = update.varint();
      place += head >> 3;
      this.#values[WIDTH * place + HOP] = head & 7;
      if (this.#leads(place)) this.#lead(place);
    }
    this.#union.needsSources = true;
  }
}
