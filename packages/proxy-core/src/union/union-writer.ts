import {
  ByteWriter,
  differenceOrWhole,
  Field,
  MAX_VARINT_BYTES,
  putVarint,
  Section,
  ServerRecord,
  timeByte,
  toTimeSteps,
  writeJson,
  writeNeighbor,
  zigzag,
} from '@kiwano/protocol';
import type { Outlet } from '../delivery/outlet.ts';
import { grown } from './grown.ts';
import { News, NO_STATE, type Union, Value } from './union.ts';

class SectionWriter extends ByteWriter {
  count = 0;
  #next = 0;

  /** Counts an entry for this place in the list, and returns its skip. */
  skipTo(place: number): number {
    const skip = place - this.#next;
    this.#next = place + 1;
    this.count++;
    return skip;
  }

  moveTo(out: ByteWriter): void {
    if (this.count > 0) out.varint(this.count);
    out.raw(this.bytes, 0, this.length);
    this.length = this.count = this.#next = 0;
  }
}

const SECTIONS = Array.from({ length: 5 }, () => new SectionWriter());
const [leaves, enters, moves, states, trusted] = SECTIONS;
const SECTION_BITS = [Section.leave, Section.enter, Section.move, Section.state, Section.trusted];
const payload = new ByteWriter();

/** Knows what a client has been told, and writes the difference to the union as one ordinary update. */
export class UnionWriter {
  readonly #union: Union;
  readonly #times: boolean;
  /** By slot, as last sent. Present if the client takes differences. */
  readonly #held: Record<'states' | 'trusted', Uint8Array[]> | undefined;
  /** The client's ordered view. */
  #slots = new Int32Array(64);
  /** The places that have news, in the update in hand. */
  #noted = new Int32Array(64);
  #length = 0;
  #unixMs: number;
  #reset: number = Section.reset;

  constructor(union: Union, { unixMs, times, differences }: Pick<Outlet, 'unixMs' | 'times' | 'differences'>) {
    this.#unixMs = unixMs;
    this.#times = times ?? false;
    this.#held = differences ? { states: [], trusted: [] } : undefined;
    this.#union = union;
  }

  /** Appends the record, unless it would say nothing. */
  write(out: ByteWriter, unixMs: number): void {
    this.#writeKnown(toTimeSteps(Math.max(unixMs, this.#unixMs)));
    this.#writeArrivals();
    this.#union.changed = false;
    const bits = SECTIONS.reduce((sum, { count }, index) => (count > 0 ? sum | SECTION_BITS[index] : sum), this.#reset);
    if (bits === 0) return;
    const elapsedMs = Math.max(0, unixMs - this.#unixMs);
    this.#unixMs += elapsedMs;
    this.#reset = payload.length = 0;
    payload.varint(elapsedMs);
    payload.varint(bits);
    for (const section of SECTIONS) section.moveTo(payload);
    out.byte(ServerRecord.update);
    out.sized(payload.view());
  }

  /** Few have news, and which ones cannot be predicted, so this loop has no branch. Returns how many. */
  #findNoted(): number {
    const { news } = this.#union;
    const [slots, noted, length] = [this.#slots, this.#noted, this.#length];
    let count = 0;
    for (let place = 0; place < length; place++) {
      noted[count] = place;
      count += (news[slots[place]] + 255) >> 8;
    }
    return count;
  }

  #writeKnown(now: number): void {
    const union = this.#union;
    const { news } = union;
    const [slots, noted, count] = [this.#slots, this.#noted, this.#findNoted()];
    let gone = 0;
    for (let index = 0; index < count; index++) {
      const place = noted[index];
      const slot = slots[place];
      const bits = news[slot];
      if (bits >= News.presence && (bits & News.anew || !union.isWanted(slot))) {
        leaves.varint(leaves.skipTo(place));
        noted[gone++] = place;
        union.shown[slot] = 0;
        this.#hold(slot, NO_STATE);
        if (union.isWanted(slot)) union.arrivals.add(slot);
        else union.release(slot);
      } else this.#writeChanges(slot, place - gone, bits, now);
    }
    for (let index = 0; index < gone; index++)
      slots.copyWithin(noted[index] - index, noted[index] + 1, index + 1 < gone ? noted[index + 1] : this.#length);
    this.#length -= gone;
  }

  #writeChanges(slot: number, place: number, bits: number, now: number): void {
    const { values, news } = this.#union;
    const at = Value.width * slot;
    const dx = values[at + Value.x] - values[at + Value.sentX];
    const dy = values[at + Value.y] - values[at + Value.sentY];
    const fields = bits & (Field.z | Field.heading);
    news[slot] = 0;
    if (dx !== 0 || dy !== 0 || fields !== 0) {
      values[at + Value.sentX] += dx;
      values[at + Value.sentY] += dy;
      moves.reserve(3 * MAX_VARINT_BYTES);
      const { bytes } = moves;
      const head = putVarint(bytes, moves.length, 4 * moves.skipTo(place) + fields);
      moves.length = putVarint(bytes, putVarint(bytes, head, zigzag(dx)), zigzag(dy));
      if (fields & Field.z) moves.decimal(values[at + Value.z]);
      if (fields & Field.heading) moves.decimal(values[at + Value.heading]);
      if (this.#times) moves.byte(timeByte(now - toTimeSteps(values[at + Value.time]), (bits & News.jump) !== 0));
    }
    if (bits & Field.state) {
      states.varint(states.skipTo(place));
      writeJson(states, this.#changeOf('states', slot));
    }
    if (bits & News.trusted) this.#writeTrusted(slot, place);
  }

  #writeTrusted(slot: number, place: number): void {
    trusted.varint(trusted.skipTo(place));
    writeJson(trusted, this.#changeOf('trusted', slot));
  }

  #changeOf(name: 'states' | 'trusted', slot: number): Uint8Array {
    const [json, held] = [this.#union[name][slot], this.#held?.[name]];
    if (!held) return json;
    const base = held[slot];
    held[slot] = json;
    return differenceOrWhole(base, json);
  }

  #hold(slot: number, state: Uint8Array): void {
    if (this.#held) [this.#held.states[slot], this.#held.trusted[slot]] = [state, NO_STATE];
  }

  #writeArrivals(): void {
    const union = this.#union;
    const { values } = union;
    for (const slot of union.arrivals) {
      if (!union.isWanted(slot)) continue;
      const place = this.#length++;
      if (place === this.#slots.length) {
        this.#slots = grown(this.#slots, 2 * place);
        this.#noted = new Int32Array(2 * place);
      }
      const at = Value.width * slot;
      const [x, y, z, heading] = [
        values[at + Value.x],
        values[at + Value.y],
        values[at + Value.z],
        values[at + Value.heading],
      ];
      this.#slots[place] = slot;
      values[at + Value.sentX] = x;
      values[at + Value.sentY] = y;
      union.shown[slot] = 1;
      union.news[slot] = 0;
      this.#hold(slot, union.states[slot]);
      enters.count++;
      writeNeighbor(enters, { id: union.ids[slot], x, y, z, heading, state: union.states[slot] });
      if (union.trusted[slot].length > 0) this.#writeTrusted(slot, place);
    }
    union.arrivals.clear();
  }
}
