import { Field, MAX_VARINT_BYTES, poseFields, putVarint, zigzag } from '@kiwano/protocol';
import type { FrameBuffer } from '../frame-buffer.ts';
import type { ShardState } from '../shard-state.ts';
import { copyWords, WordPool } from './word-pool.ts';

/** Past this many words an avatar, the pool is mostly stale runs, and starts again. */
const WORDS_AN_AVATAR = 24;

/**
 * Writes entries as `writeNeighbor` does, without visiting the avatar's object, which is seldom in the processor's
 * cache. What comes before and after the position is kept as two runs, at the table's `entryAt`.
 */
export class EntryCache {
  readonly #shard: ShardState;
  readonly #pool = new WordPool();

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Call once a tick. */
  trim(): void {
    const { table } = this.#shard;
    if (this.#pool.used <= WORDS_AN_AVATAR * table.size) return;
    this.#pool.used = 1;
    table.entryAt.fill(0);
  }

  /** Appends an entry, and leaves room for `spare` bytes behind it. */
  write(slot: number, out: FrameBuffer, spare: number): void {
    const { table, lens } = this.#shard;
    const head = table.entryAt[slot] || this.#encode(slot);
    const { words } = this.#pool;
    const headSize = words[head] >> 2;
    const tail = head + 1 + ((headSize + 3) >> 2);
    const tailSize = words[tail] >> 2;
    out.reserve(headSize + 2 * MAX_VARINT_BYTES + tailSize + spare);
    const { bytes, view32 } = out;
    let offset = copyWords(words, head + 1, headSize, view32, out.length);
    offset = putVarint(bytes, offset, zigzag(lens.show(table.x[slot])));
    offset = putVarint(bytes, offset, zigzag(lens.show(table.y[slot])));
    out.length = copyWords(words, tail + 1, tailSize, view32, offset);
  }

  #encode(slot: number): number {
    const { table } = this.#shard;
    const { id, z, heading, state } = table.bySlot[slot];
    const { draft } = this.#pool;
    const fields = poseFields(z, heading) | (state.length > 0 ? Field.state : 0);
    draft.byte(fields);
    draft.text(id);
    table.entryAt[slot] = this.#pool.seal();
    if (fields & Field.z) draft.decimal(z);
    if (fields & Field.heading) draft.decimal(heading);
    if (fields & Field.state) draft.sized(state);
    this.#pool.seal();
    return table.entryAt[slot];
  }
}
