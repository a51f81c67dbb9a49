import { Field } from '@kiwano/protocol';
import type { Cursor } from './cursor.ts';
import { grown } from './pool.ts';
import { NO_STATE, type Union } from './union.ts';

/** The values of a place. The carries are what a position has beyond 32 bits. */
const [Z, HEADING, HOP, CARRY_X, CARRY_Y] = [0, 1, 2, 3, 4];
const BLANK = [Number.NaN, Number.NaN, Number.NaN, 0, 0];
const WIDTH = BLANK.length;

/** What only some views have, for each place in the view. */
export class Extras {
  #length = 0;
  #values: Float64Array;
  /** Absent until somebody has one. */
  #states: Uint8Array[] | undefined;

  constructor(length: number) {
    this.#values = new Float64Array(WIDTH * Math.max(length, 80));
    while (this.#length < length) this.add();
  }

  add(): void {
    const at = WIDTH * this.#length++;
    if (at === this.#values.length) this.#values = grown(this.#values, 2 * at);
    for (let index = 0; index < WIDTH; index++) this.#values[at + index] = BLANK[index];
    this.#states?.push(NO_STATE);
  }

  remove(place: number): void {
    this.#values.copyWithin(WIDTH * place, WIDTH * (place + 1), WIDTH * this.#length--);
    this.#states?.splice(place, 1);
  }

  hop(place: number): number {
    return this.#values[WIDTH * place + HOP];
  }

  setHop(place: number, hop: number): void {
    this.#values[WIDTH * place + HOP] = hop;
  }

  carry(place: number, x: number, y: number): void {
    this.#values[WIDTH * place + CARRY_X] += x;
    this.#values[WIDTH * place + CARRY_Y] += y;
  }

  readPose(place: number, cursor: Cursor, fields: number): void {
    if (fields & Field.z) this.#values[WIDTH * place + Z] = cursor.decimal();
    if (fields & Field.heading) this.#values[WIDTH * place + HEADING] = cursor.decimal();
  }

  readState(place: number, cursor: Cursor, likely: Uint8Array): void {
    this.#states ??= new Array(this.#length).fill(NO_STATE);
    this.#states[place] = cursor.sized(likely);
  }

  /** Tells the union all about the avatar in this place, given the low bits of its position. */
  describe(place: number, union: Union, slot: number, x: number, y: number): void {
    const values = this.#values;
    const at = WIDTH * place;
    union.sourceHop[slot] = values[at + HOP];
    union.place(slot, x + values[at + CARRY_X], y + values[at + CARRY_Y]);
    union.turn(slot, values[at + Z], values[at + HEADING]);
    union.setState(slot, this.#states?.[place] ?? NO_STATE);
  }
}
