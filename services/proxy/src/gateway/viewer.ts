import { Field, Section } from '@kiwano/protocol';
import { Cursor } from './cursor.ts';
import { Extras } from './extras.ts';
import { NONE } from './id-table.ts';
import { NO_STATE, type Union } from './union.ts';

/** An entry's words: twice the slot plus `LED`, then the low 32 bits of x and of y. */
const ENTRY = 3;
const FIRST_SIZE = 96 * ENTRY;

/** The viewer has been the source for this entry. Without it, a move need not look at the union. */
const LED = 1;

const cursor = new Cursor();

/** One avatar's ordered view, as its shard's updates describe it. It passes on what it is the union's source for. */
export class Viewer {
  readonly number: number;
  readonly #union: Union;
  /** Its block of the union's pool, and where the entries in it end. */
  #start = 0;
  #end = 0;
  #size = 0;
  /** Absent until somebody in the view has such a value. */
  #extras: Extras | undefined;

  constructor(number: number, union: Union) {
    this.number = number;
    this.#union = union;
  }

  get slots(): number[] {
    const { words } = this.#union.entries;
    const slots: number[] = [];
    for (let at = this.#start; at < this.#end; at += ENTRY) slots.push(words[at] >> 1);
    return slots;
  }

  sees(slot: number): boolean {
    const { words } = this.#union.entries;
    for (let at = this.#start; at < this.#end; at += ENTRY) if (words[at] >> 1 === slot) return true;
    return false;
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
    if (this.#size > 0) this.#union.entries.giveBack(this.#start, this.#size);
    this.#start = this.#end = this.#size = 0;
    this.#extras = undefined;
  }

  /** Becomes the source of those who have none, or one that is more hops away and so hears less often. */
  offer(byHop: boolean): void {
    const { source, sourceHop } = this.#union;
    const { words } = this.#union.entries;
    const extras = byHop ? this.#extras : undefined;
    for (let at = this.#start, end = this.#end; at < end; at += ENTRY) {
      const slot = words[at] >> 1;
      if (source[slot] === NONE || (extras && extras.hop(this.#placeOf(at)) < sourceHop[slot])) this.#lead(at);
    }
  }

  #lead(at: number): void {
    const union = this.#union;
    const { words } = union.entries;
    const slot = words[at] >> 1;
    words[at] |= LED;
    union.source[slot] = this.number;
    if (this.#extras) this.#extras.describe(this.#placeOf(at), union, slot, words[at + 1], words[at + 2]);
    else {
      union.sourceHop[slot] = 0;
      union.place(slot, words[at + 1], words[at + 2]);
      union.turn(slot, Number.NaN, Number.NaN);
      union.setState(slot, NO_STATE);
    }
  }

  #leave(count: number): void {
    if (count === 0) return;
    const { words } = this.#union.entries;
    let from = this.#start + ENTRY * cursor.varint();
    let to = from;
    for (let left = count; left > 0; left--) {
      this.#union.lose(words[from] >> 1, this.number);
      this.#extras?.remove(this.#placeOf(to));
      from += ENTRY;
      const end = left > 1 ? from + ENTRY * cursor.varint() : this.#end;
      if (end > from) words.copyWithin(to, from, end);
      to += end - from;
      from = end;
    }
    this.#end = to;
  }

  #enter(): void {
    const union = this.#union;
    if (this.#end === this.#start + this.#size) this.#grow();
    const { words } = union.entries;
    const at = this.#end;
    const fields = cursor.varint();
    const idStart = cursor.skipSized();
    const slot = union.gain(cursor.bytes, idStart, cursor.at);
    this.#end += ENTRY;
    this.#extras?.add();
    words[at] = 2 * slot;
    this.#put(words, at, cursor.signed(), cursor.signed());
    if (fields & (Field.z | Field.heading)) this.#needExtras().readPose(this.#placeOf(at), cursor, fields);
    if (fields & Field.state) this.#needExtras().readState(this.#placeOf(at), cursor, union.states[slot]);
    if (union.source[slot] === NONE) this.#lead(at);
  }

  #move(count: number): void {
    const union = this.#union;
    const { words } = union.entries;
    for (let left = count, at = this.#start; left > 0; left--, at += ENTRY) {
      const head = cursor.varint();
      at += ENTRY * (head >> 2);
      this.#put(words, at, words[at + 1] + cursor.signed(), words[at + 2] + cursor.signed());
      if (head & 3) this.#needExtras().readPose(this.#placeOf(at), cursor, head);
      if (!this.#leads(words[at])) continue;
      if (this.#extras) this.#lead(at);
      else union.place(words[at] >> 1, words[at + 1], words[at + 2]);
    }
  }

  #state(count: number): void {
    const { states, entries } = this.#union;
    for (let left = count, at = this.#start; left > 0; left--, at += ENTRY) {
      at += ENTRY * cursor.varint();
      this.#needExtras().readState(this.#placeOf(at), cursor, states[entries.words[at] >> 1]);
      if (this.#leads(entries.words[at])) this.#lead(at);
    }
  }

  #hop(count: number): void {
    const { sourceHop, entries } = this.#union;
    for (let left = count, at = this.#start; left > 0; left--, at += ENTRY) {
      const head = cursor.varint();
      at += ENTRY * (head >> 3);
      this.#needExtras().setHop(this.#placeOf(at), head & 7);
      if (this.#leads(entries.words[at])) sourceHop[entries.words[at] >> 1] = head & 7;
    }
    this.#union.needsSources = true;
  }

  #put(words: Int32Array, at: number, x: number, y: number): void {
    words[at + 1] = x;
    words[at + 2] = y;
    if ((x | 0) !== x || (y | 0) !== y) this.#needExtras().carry(this.#placeOf(at), x - (x | 0), y - (y | 0));
  }

  #leads(word: number): boolean {
    return (word & LED) !== 0 && this.#union.source[word >> 1] === this.number;
  }

  #placeOf(at: number): number {
    return ((at - this.#start) / ENTRY) | 0;
  }

  #needExtras(): Extras {
    this.#extras ??= new Extras(this.#placeOf(this.#end));
    return this.#extras;
  }

  #grow(): void {
    const { entries } = this.#union;
    const size = 2 * this.#size || FIRST_SIZE;
    const start = entries.take(size);
    entries.words.copyWithin(start, this.#start, this.#end);
    if (this.#size > 0) entries.giveBack(this.#start, this.#size);
    this.#start = start;
    this.#end = start + this.#size;
    this.#size = size;
  }
}
