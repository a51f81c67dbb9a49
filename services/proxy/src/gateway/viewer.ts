import { Field, Section } from '@kiwano/protocol';
import { Cursor } from './cursor.ts';
import { grown, NONE } from './id-table.ts';
import { NO_STATE, type Union } from './union.ts';

const FIRST_CAPACITY = 80;

/** Values a place in `#extras`: z, heading and hop. */
const EXTRAS = 3;

const cursor = new Cursor();

/** One avatar's ordered view, as its shard's updates describe it. It passes on what it is the union's source for. */
export class Viewer {
  readonly number: number;
  readonly #union: Union;
  #length = 0;
  #slots = new Int32Array(FIRST_CAPACITY);
  #position = new Float64Array(2 * FIRST_CAPACITY);
  /** These two are absent until somebody in the view has such a value. */
  #extras: Float64Array | undefined;
  #states: Uint8Array[] | undefined;

  constructor(number: number, union: Union) {
    this.number = number;
    this.#union = union;
  }

  get slots(): Int32Array {
    return this.#slots.subarray(0, this.#length);
  }

  /** Takes an update's payload after the time. */
  read(bytes: Uint8Array, start: number): void {
    cursor.bytes = bytes;
    cursor.at = start;
    const sections = cursor.varint();
    if (sections & Section.reset) this.clear();
    if (sections & Section.leave) this.#leave(cursor.varint());
    if (sections & Section.enter) for (let left = cursor.varint(); left > 0; left--) this.#enter();
    if (sections & Section.move) this.#move(cursor.varint());
    if (sections & Section.state) this.#state(cursor.varint());
    if (sections & Section.hop) this.#hop(cursor.varint());
  }

  clear(): void {
    for (const slot of this.slots) this.#union.lose(slot, this.number);
    this.#length = 0;
    this.#states = this.#extras = undefined;
  }

  /** Becomes the source of those who have none, or one that is more hops away and so hears less often. */
  offer(byHop: boolean): void {
    const { source, sourceHop } = this.#union;
    const [slots, length, extras] = [this.#slots, this.#length, byHop ? this.#extras : undefined];
    for (let place = 0; place < length; place++) {
      const slot = slots[place];
      if (source[slot] === NONE || (extras && extras[EXTRAS * place + 2] < sourceHop[slot])) this.#lead(place);
    }
  }

  #lead(place: number): void {
    const [union, slot, extras] = [this.#union, this.#slots[place], this.#extras];
    union.source[slot] = this.number;
    union.sourceHop[slot] = extras ? extras[EXTRAS * place + 2] : 0;
    union.place(slot, this.#position[2 * place], this.#position[2 * place + 1]);
    union.turn(slot, extras ? extras[EXTRAS * place] : Number.NaN, extras ? extras[EXTRAS * place + 1] : Number.NaN);
    union.setState(slot, this.#states?.[place] ?? NO_STATE);
  }

  #leave(count: number): void {
    if (count === 0) return;
    const slots = this.#slots;
    const position = this.#position;
    let from = cursor.varint();
    let to = from;
    for (let left = count; left > 0; left--) {
      this.#union.lose(slots[from++], this.number);
      const end = left > 1 ? from + cursor.varint() : this.#length;
      this.#extras?.copyWithin(EXTRAS * to, EXTRAS * from, EXTRAS * end);
      this.#states?.splice(to, 1);
      for (; from < end; from++, to++) {
        slots[to] = slots[from];
        position[2 * to] = position[2 * from];
        position[2 * to + 1] = position[2 * from + 1];
      }
    }
    this.#length = to;
  }

  #enter(): void {
    const union = this.#union;
    const place = this.#length++;
    if (place === this.#slots.length) this.#grow(place + (place >> 1));
    const fields = cursor.varint();
    const idStart = cursor.skipSized();
    const slot = union.gain(cursor.bytes, idStart, cursor.at);
    this.#slots[place] = slot;
    this.#position[2 * place] = cursor.signed();
    this.#position[2 * place + 1] = cursor.signed();
    this.#extras?.fill(Number.NaN, EXTRAS * place, EXTRAS * (place + 1));
    if (fields & (Field.z | Field.heading)) this.#readPose(place, fields);
    this.#states?.push(NO_STATE);
    if (fields & Field.state) this.#readState(place);
    if (union.source[slot] === NONE) this.#lead(place);
  }

  #move(count: number): void {
    const union = this.#union;
    const { source } = union;
    const slots = this.#slots;
    const position = this.#position;
    for (let left = count, place = 0; left > 0; left--, place++) {
      const head = cursor.varint();
      place += head >> 2;
      position[2 * place] += cursor.signed();
      position[2 * place + 1] += cursor.signed();
      if (head & 3) this.#readPose(place, head);
      if (source[slots[place]] !== this.number) continue;
      if (head & 3) this.#lead(place);
      else union.place(slots[place], position[2 * place], position[2 * place + 1]);
    }
  }

  #state(count: number): void {
    for (let left = count, place = 0; left > 0; left--, place++) {
      place += cursor.varint();
      this.#readState(place);
      if (this.#union.source[this.#slots[place]] === this.number) this.#lead(place);
    }
  }

  #hop(count: number): void {
    const union = this.#union;
    for (let left = count, place = 0; left > 0; left--, place++) {
      const head = cursor.varint();
      place += head >> 3;
      this.#needExtras()[EXTRAS * place + 2] = head & 7;
      if (union.source[this.#slots[place]] === this.number) union.sourceHop[this.#slots[place]] = head & 7;
    }
    union.needsSources = true;
  }

  #readPose(place: number, fields: number): void {
    const extras = this.#needExtras();
    if (fields & Field.z) extras[EXTRAS * place] = cursor.decimal();
    if (fields & Field.heading) extras[EXTRAS * place + 1] = cursor.decimal();
  }

  #readState(place: number): void {
    this.#states ??= new Array(this.#length).fill(NO_STATE);
    this.#states[place] = cursor.sized(this.#union.states[this.#slots[place]]);
  }

  #needExtras(): Float64Array {
    this.#extras ??= new Float64Array(EXTRAS * this.#slots.length).fill(Number.NaN);
    return this.#extras;
  }

  #grow(capacity: number): void {
    this.#slots = grown(this.#slots, capacity);
    this.#position = grown(this.#position, 2 * capacity);
    this.#extras &&= grown(this.#extras, EXTRAS * capacity);
  }
}
