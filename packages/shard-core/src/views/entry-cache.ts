import { ByteWriter, Field, MAX_VARINT_BYTES, poseFields, putVarint, zigzag } from '@kiwano/protocol';
import type { FrameBuffer } from '../hosting/frame-buffer.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change, MARKS } from '../table/change.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import { copyWords } from './word-pool.ts';

/** Past this many words an avatar, the pool is mostly stale entries, and starts again. */
const WORDS_AN_AVATAR = 24;

/** The words ahead of an entry's bytes: its size, negative if the position is stale, and the sizes of its two ends. */
const [SIZE, ENDS, BYTES] = [0, 1, 2];

/** The part before the position holds an id, and so has under 512 bytes. */
const HEAD_BITS = 9;

const draft = new ByteWriter();

interface Parts {
  table: AvatarTable;
  rounder: PositionRounder;
}

/**
 * Writes entries as `writeNeighbor` does, without visiting the avatar's object, which is seldom in the processor's
 * cache. Each is kept whole at the table's `entryAt`, with room to put a new position in its middle.
 */
export class EntryCache {
  readonly #parts: Parts;
  #words: Int32Array = new Int32Array(256);
  #bytes: Uint8Array = new Uint8Array(this.#words.buffer);
  /** Never 0, so that 0 can stand for no entry. */
  #used = 1;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Call once a tick. */
  trim(): void {
    const { table } = this.#parts;
    if (this.#used <= WORDS_AN_AVATAR * table.size) return;
    this.#used = 1;
    table.entryAt.fill(0);
  }

  /** Call for each changed slot, before any is written. */
  invalidate(slot: number): void {
    const { changes, entryAt } = this.#parts.table;
    if (changes[slot] & ~(Change.moved | Change.jumped | MARKS)) entryAt[slot] = 0;
    else this.#words[entryAt[slot] + SIZE] = -Math.abs(this.#words[entryAt[slot] + SIZE]);
  }

  /** Appends an entry, and leaves room for `spare` bytes behind it. */
  write(slot: number, out: FrameBuffer, spare: number): void {
    const at = this.#parts.table.entryAt[slot] || this.#encode(slot);
    const words = this.#words;
    if (words[at + SIZE] < 0) this.#place(slot, at);
    out.reserve(words[at + SIZE] + spare);
    out.length = copyWords(words, at + BYTES, words[at + SIZE], out.view32, out.length);
  }

  #place(slot: number, at: number): void {
    const { table, rounder } = this.#parts;
    const [words, bytes] = [this.#words, this.#bytes];
    const start = 4 * (at + BYTES);
    const tailSize = words[at + ENDS] >> HEAD_BITS;
    const oldTail = start - words[at + SIZE] - tailSize;
    draft.length = 0;
    if (tailSize > 0) draft.raw(bytes, oldTail, oldTail + tailSize);
    let end = start + (words[at + ENDS] & (2 ** HEAD_BITS - 1));
    end = putVarint(bytes, end, zigzag(rounder.show(table.x[slot])));
    end = putVarint(bytes, end, zigzag(rounder.show(table.y[slot])));
    for (let i = 0; i < tailSize; i++) bytes[end + i] = draft.bytes[i];
    words[at + SIZE] = end + tailSize - start;
  }

  /** Stores both ends, with no position between them yet. */
  #encode(slot: number): number {
    const { table } = this.#parts;
    const { id, z, heading, state } = table.bySlot[slot];
    const fields = poseFields(z, heading) | (state.length > 0 ? Field.state : 0);
    draft.length = 0;
    draft.byte(fields);
    draft.text(id);
    const headSize = draft.length;
    if (fields & Field.z) draft.decimal(z);
    if (fields & Field.heading) draft.decimal(heading);
    if (fields & Field.state) draft.sized(state);

    const at = this.#used;
    this.#used += BYTES + ((draft.length + 2 * MAX_VARINT_BYTES + 3) >> 2);
    if (this.#used > this.#words.length) this.#grow();
    this.#words[at + SIZE] = -draft.length;
    this.#words[at + ENDS] = headSize | ((draft.length - headSize) << HEAD_BITS);
    this.#bytes.set(draft.view(), 4 * (at + BYTES));
    table.entryAt[slot] = at;
    return at;
  }

  #grow(): void {
    const old = this.#words;
    this.#words = new Int32Array(this.#used + (this.#used >> 1));
    this.#bytes = new Uint8Array(this.#words.buffer);
    this.#words.set(old);
  }
}
