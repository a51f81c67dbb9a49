import { atLeast } from '@kiwano/geometry';
import { type ByteWriter, putVarint, Section, writeNeighbor } from '@kiwano/protocol';
import { Change } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';
import { SLOT_MASK } from './entry.ts';
import type { GroupDiff } from './group-diff.ts';
import { writeMoveTail, writeState } from './update-builder.ts';
import { copyRun, WordPool } from './word-pool.ts';

const FIELDS = Change.z | Change.heading;

/** The most bytes of a skip or a count, of a move behind its skip, and of all that an update has once. */
const MAX_NUMBER = 4;
const MAX_MOVE_TAIL = 34;
const MAX_FIXED = 32;

/** Past this many words an avatar, the pool of entries is mostly stale ones, and starts again. */
const ENTRY_WORDS = 16;

/**
 * Writes updates for clients that hold every position as of the last tick. They all need the same bytes for
 * an avatar, so its move and its entry are encoded once, and then copied by the word.
 */
export class SharedWriter {
  readonly #shard: ShardState;
  readonly #moves = new WordPool();
  readonly #entries = new WordPool();
  #moveAt: Int32Array = new Int32Array(0);

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  /** Encodes the tick's moves, and marks with `Change.shown` those that viewers can see. */
  begin(): void {
    const { table, lens } = this.#shard;
    const { changed, changes, x, y, shownX, shownY, bySlot, entryAt } = table;
    const moves = this.#moves;
    this.#moveAt = atLeast(this.#moveAt, table.size);
    moves.used = 1;
    if (this.#entries.used > ENTRY_WORDS * table.size) {
      this.#entries.used = 1;
      entryAt.fill(0);
    }
    for (const slot of changed) {
      entryAt[slot] = 0;
      if (changes[slot] & Change.gone) continue;
      const dx = lens.show(x[slot]) - lens.show(shownX[slot]);
      const dy = lens.show(y[slot]) - lens.show(shownY[slot]);
      const fields = changes[slot] & FIELDS;
      if (dx === 0 && dy === 0 && fields === 0) continue;
      writeMoveTail(moves.draft, dx, dy, fields, bySlot[slot]);
      this.#moveAt[slot] = moves.seal(fields);
      changes[slot] |= Change.shown;
    }
  }

  write(slot: number, diff: GroupDiff, member: number): void {
    const { table, views, routes } = this.#shard;
    const { entries } = views;
    const start = table.viewStart[slot];
    const firstNew = start + diff.kept[member];
    const end = start + table.viewLength[slot];
    const leaves = diff.leavesFrom[member + 1] - diff.leavesFrom[member];
    const moves = diff.movesFrom[member + 1] - diff.movesFrom[member];
    const anyState = diff.changes[member] & Change.state;
    const sections =
      (+(leaves > 0) * Section.leave) |
      (+(end > firstNew) * Section.enter) |
      (+(moves > 0) * Section.move) |
      (anyState && Section.state);
    if (sections === 0) return;

    let bound = MAX_FIXED + MAX_NUMBER * leaves + (MAX_NUMBER + MAX_MOVE_TAIL) * moves;
    for (let at = firstNew; at < end; at++) bound += this.#entrySize(entries[at]);
    const out = routes.openUpdate(slot, bound);
    const { bytes, view32: view } = out;
    let offset = out.length;
    bytes[offset++] = sections;
    if (leaves > 0) offset = putLeaves(bytes, putVarint(bytes, offset, leaves), diff, member);
    if (end > firstNew) offset = putVarint(bytes, offset, end - firstNew);
    for (let at = firstNew; at < end; at++)
      offset = copyRun(this.#entries.words, table.entryAt[entries[at]], view, offset);
    if (moves > 0) offset = putVarint(bytes, offset, moves);

    const { words } = this.#moves;
    const moveAt = this.#moveAt;
    const places = diff.moves;
    for (let i = diff.movesFrom[member], last = diff.movesFrom[member + 1], next = 0; i < last; i++) {
      const run = moveAt[entries[start + places[i]] & SLOT_MASK];
      const head = ((places[i] - next) << 2) | (words[run] & 3);
      next = places[i] + 1;
      if (head < 128) bytes[offset++] = head;
      else offset = putVarint(bytes, offset, head);
      offset = copyRun(words, run, view, offset);
    }
    out.length = offset;
    if (anyState) this.#writeStates(out, entries.subarray(start, firstNew));
    out.closeFrame();
  }

  #entrySize(slot: number): number {
    const { table, lens } = this.#shard;
    if (table.entryAt[slot] === 0) {
      writeNeighbor(this.#entries.draft, lens.neighbor(table.bySlot[slot]));
      table.entryAt[slot] = this.#entries.seal();
    }
    return this.#entries.words[table.entryAt[slot]] >> 2;
  }

  #writeStates(out: ByteWriter, kept: Int32Array): void {
    const { changes, bySlot } = this.#shard.table;
    const places: number[] = [];
    for (let place = 0; place < kept.length; place++)
      if (changes[kept[place] & SLOT_MASK] & Change.state) places.push(place);
    out.varint(places.length);
    for (const [i, place] of places.entries()) {
      out.varint(i === 0 ? place : place - places[i - 1] - 1);
      writeState(out, bySlot[kept[place] & SLOT_MASK]);
    }
  }
}

function putLeaves(bytes: Uint8Array, offset: number, { leaves, leavesFrom }: GroupDiff, member: number): number {
  let at = offset;
  for (let i = leavesFrom[member], next = 0; i < leavesFrom[member + 1]; next = leaves[i++] + 1)
    at = putVarint(bytes, at, leaves[i] - next);
  return at;
}
