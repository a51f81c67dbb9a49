import { ByteWriter, Field, poseFields, putDecimal, putVarint, zigzag } from '@kiwano/protocol';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { JsonChanges } from '../table/json-changes.ts';
import type { PositionRounder } from '../table/position-rounder.ts';
import type { Views } from './views.ts';

/** An entry begins with its size in 32 bits, and three offsets from its start in 16 bits each. */
const [POSE_START, POSE_END, JSON_START, HEAD_BYTES] = [4, 6, 8, 10];

/** The most that a position takes, and that a `z` or heading does. */
const POSITION_BYTES = 12;
const DECIMAL_BYTES = 9;

/** Stale entries may take this much, beyond half as much as the others. */
const SPARE_BYTES = 64 * 1024;

const NO_BYTES = new Uint8Array(0);
const draft = new ByteWriter();

const get16 = (bytes: Uint8Array, at: number): number => bytes[at] | (bytes[at + 1] << 8);

function set16(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value;
  bytes[at + 1] = value >> 8;
}

interface Parts {
  table: AvatarTable;
  rounder: PositionRounder;
  views: Views;
}

/**
 * Keeps in the kernel's memory what a viewer can be sent of an avatar, whose object is seldom in the processor's cache.
 * An entry has what `writeNeighbor` writes up to the state, with room for any pose, and then four texts: `state`,
 * `trusted`, and their differences in this tick. The table's `entryAt` is negative while the pose is stale.
 */
export class EntryCache {
  readonly #parts: Parts;
  /** Never 0, so that 0 can stand for no entry. */
  #used = 4;
  #stale = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Call once a tick, before any entry is prepared. */
  invalidate(): void {
    const { changed, changes, entryAt } = this.#parts.table;
    for (let i = 0; i < changed.length; i++) {
      const slot = changed[i];
      if (changes[slot] & (Change.state | Change.trusted | Change.gone)) this.#discard(slot);
      else entryAt[slot] = -Math.abs(entryAt[slot]);
    }
    if (this.#stale > SPARE_BYTES + (this.#used - this.#stale) / 2) this.#pack();
  }

  clear(): void {
    [this.#used, this.#stale] = [4, 0];
    this.#parts.table.entryAt.fill(0);
  }

  /** Brings a slot's entry up to date, and tells the kernel where it is. That may replace the kernel's memory. */
  prepare(slot: number): void {
    const { table, views } = this.#parts;
    if (table.entryAt[slot] <= 0) this.#place(slot);
    views.kernel.regions.entryAt[slot] = table.entryAt[slot];
  }

  #discard(slot: number): void {
    const { table, views } = this.#parts;
    if (table.entryAt[slot] !== 0) this.#stale += views.kernel.regions.entryBytes[Math.abs(table.entryAt[slot]) >> 2];
    table.entryAt[slot] = 0;
  }

  #place(slot: number): void {
    const { table, rounder, views } = this.#parts;
    const fields = poseFields(table.z[slot], table.heading[slot]);
    let at = -table.entryAt[slot];
    if (at === 0 || (views.kernel.bytes.entryBytes[at + HEAD_BYTES] & ~Field.state) !== fields)
      at = this.#encode(slot, fields);
    const bytes = views.kernel.bytes.entryBytes;
    let end = putVarint(bytes, at + get16(bytes, at + POSE_START), zigzag(rounder.show(table.x[slot])));
    end = putVarint(bytes, end, zigzag(rounder.show(table.y[slot])));
    if (fields & Field.z) end = putDecimal(bytes, end, table.z[slot]);
    if (fields & Field.heading) end = putDecimal(bytes, end, table.heading[slot]);
    set16(bytes, at + POSE_END, end - at);
    table.entryAt[slot] = at;
  }

  /** Stores all but the pose, and returns the entry's place. */
  #encode(slot: number, fields: number): number {
    const { table, views } = this.#parts;
    const avatar = table.bySlot[slot];
    this.#discard(slot);
    draft.length = HEAD_BYTES;
    draft.byte(fields | (avatar.state.length > 0 ? Field.state : 0));
    draft.text(avatar.id);
    const poseRoom = POSITION_BYTES + DECIMAL_BYTES * ((fields & 1) + (fields >> 1));
    set16(draft.bytes, POSE_START, draft.length);
    draft.reserve(poseRoom);
    draft.length += poseRoom;
    set16(draft.bytes, JSON_START, draft.length);
    draft.sized(avatar.state);
    draft.sized(avatar.trusted);
    draft.sized(this.#differenceOf(avatar, table.stateChanges));
    draft.sized(this.#differenceOf(avatar, table.trustedChanges));

    const { kernel } = views;
    const [at, size] = [this.#used, (draft.length + 3) & ~3];
    this.#used += size;
    if (this.#used > kernel.bytes.entryBytes.length)
      kernel.resize('entryBytes', (this.#used >> 2) + (this.#used >> 4) + 2 * table.size);
    kernel.bytes.entryBytes.set(draft.view(), at);
    kernel.regions.entryBytes[at >> 2] = size;
    return at;
  }

  /** Empty where the whole text is sent. */
  #differenceOf(avatar: Avatar, changes: JsonChanges): Uint8Array {
    const shortest = this.#parts.table.anyDifferences ? changes.shortestOf(avatar) : NO_BYTES;
    return shortest === avatar[changes.name] ? NO_BYTES : shortest;
  }

  /** Lays the entries out anew in slot order, without the stale ones. */
  #pack(): void {
    const { table, views } = this.#parts;
    const { entryAt, size } = table;
    const words = views.kernel.regions.entryBytes;
    const old = words.slice(0, this.#used >> 2);
    let to = 1;
    for (let slot = 0; slot < size; slot++) {
      if (entryAt[slot] === 0) continue;
      let from = Math.abs(entryAt[slot]) >> 2;
      entryAt[slot] = Math.sign(entryAt[slot]) * 4 * to;
      for (const end = from + (old[from] >> 2); from < end; ) words[to++] = old[from++];
    }
    [this.#used, this.#stale] = [4 * to, 0];
    if (words.length > 4 * to + SPARE_BYTES) views.kernel.resize('entryBytes', 2 * to);
  }
}
