import type { Avatar } from '../table/avatar.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import { ageOf, SLOT_MASK, slotOf } from './entry.ts';
import { Kernel } from './kernel.ts';

/** Views breathe by a dozen entries, and moving one to a larger room should be rare. The kernel works in fours. */
const roomFor = (length: number): number => (length + (length >> 2) + 10) & ~3;

const USUAL_LENGTH = 64;

/** The views of all hosted avatars in one array, each in its client's order, and each with room to grow in place. */
export class Views {
  readonly kernel = new Kernel();
  readonly #table: AvatarTable;
  #used = 0;

  constructor(table: AvatarTable) {
    this.#table = table;
  }

  /** Replaced whenever the kernel's memory is. */
  get entries(): Int32Array {
    return this.kernel.regions.entries;
  }

  /** The entries of all views. */
  get total(): number {
    const { owner, viewLength, size } = this.#table;
    let sum = 0;
    for (let slot = 0; slot < size; slot++) if (owner[slot] === HOSTED) sum += viewLength[slot];
    return sum;
  }

  /** The view as the last tick left it. Empty if it is still inherited. */
  entriesOf(slot: number): Int32Array {
    const { viewStart, viewLength } = this.#table;
    return this.entries.subarray(viewStart[slot], viewStart[slot] + viewLength[slot]);
  }

  /** The slot of the oldest entry, or -1. */
  firstOf(slot: number): number {
    const { firstInView, viewLength } = this.#table;
    return viewLength[slot] > 0 ? firstInView[slot] : -1;
  }

  /** Call for views that were just updated, and so are in the processor's cache. */
  noteFirsts(slots: Int32Array, count: number): void {
    const [{ firstInView, viewStart }, { entries }] = [this.#table, this];
    for (let i = 0; i < count; i++) firstInView[slots[i]] = slotOf(entries[viewStart[slots[i]]]);
  }

  /** Those in a hosted avatar's view that are still known here. */
  of(avatar: Avatar): Avatar[] {
    const table = this.#table;
    const inherited = avatar.hosting?.inherited;
    if (inherited)
      return inherited.sightings.flatMap(({ id }) => table.get(id) ?? []).filter(({ space }) => space === avatar.space);
    const seen: Avatar[] = [];
    for (const entry of this.entriesOf(avatar.slot)) {
      if (!(table.changes[slotOf(entry)] & Change.gone)) seen.push(table.bySlot[slotOf(entry)]);
    }
    return seen;
  }

  /** The ids in a hosted avatar's view, without those who linger. */
  neighborsOf({ slot, hosting }: Avatar): string[] {
    const inherited = hosting?.inherited;
    if (inherited) return inherited.sightings.filter((_, index) => inherited.ages[index] === 0).map(({ id }) => id);
    const ids: string[] = [];
    for (const entry of this.entriesOf(slot)) if (ageOf(entry) === 0) ids.push(this.#table.bySlot[entry].id);
    return ids;
  }

  /** Spares a view that is about to have `length` entries the steps of growing. */
  reserve(slot: number, length: number): void {
    if (this.#table.viewRoom[slot] < length) this.#enlarge(slot, length);
  }

  append(slot: number, entry: number): void {
    const { viewStart, viewLength, viewRoom } = this.#table;
    if (viewLength[slot] === viewRoom[slot]) this.#enlarge(slot, viewLength[slot]);
    this.entries[viewStart[slot] + viewLength[slot]++] = entry;
  }

  /** Call right after the table was sorted. */
  renumber(newSlots: Int32Array): void {
    this.#pack();
    const { entries } = this;
    const { viewStart, viewLength, size } = this.#table;
    for (let slot = 0; slot < size; slot++) {
      for (let at = viewStart[slot], end = at + viewLength[slot]; at < end; at++)
        entries[at] = (entries[at] & ~SLOT_MASK) | newSlots[entries[at] & SLOT_MASK];
    }
  }

  #enlarge(slot: number, length: number): void {
    const { viewStart, viewLength, viewRoom } = this.#table;
    const room = roomFor(length);
    if (this.#used + room > this.entries.length) {
      this.#pack();
      return;
    }
    this.entries.copyWithin(this.#used, viewStart[slot], viewStart[slot] + viewLength[slot]);
    viewStart[slot] = this.#used;
    viewRoom[slot] = room;
    this.#used += room;
  }

  /** Lays the views out anew in slot order, without the rooms that were left behind. */
  #pack(): void {
    const { owner, viewStart, viewLength, viewRoom, size } = this.#table;
    let [needed, empty] = [0, 0];
    for (let slot = 0; slot < size; slot++) {
      if (owner[slot] !== HOSTED) viewLength[slot] = 0;
      viewRoom[slot] = owner[slot] === HOSTED ? roomFor(viewLength[slot]) : 0;
      needed += viewRoom[slot];
      empty += +(owner[slot] === HOSTED && viewLength[slot] === 0);
    }
    // Fresh memory is slow at first touch, so the old serves again if its size is about right. Views that are still
    // empty will fill at once, and should not cause one packing after another.
    const wanted = needed + (needed >> 2) + USUAL_LENGTH * empty + 1024;
    const fits = this.entries.length > 0.9 * wanted && this.entries.length < 1.3 * wanted;
    const old = fits ? this.entries.slice(0, this.#used) : this.entries;
    if (!fits) this.kernel.resize('entries', wanted);
    const packed = this.entries;
    for (let slot = 0, at = 0; slot < size; at += viewRoom[slot++]) {
      for (let i = 0, from = viewStart[slot], length = viewLength[slot]; i < length; i++)
        packed[at + i] = old[from + i];
      viewStart[slot] = at;
    }
    this.#used = needed;
  }
}
