import { SLOT_BITS } from '@kiwano/geometry';
import type { AvatarTable } from '../table/avatar-table.ts';

export const NO_SLOT = -1;

/**
 * A peer's handles for its avatars that this shard holds. A handle counts only while the slot's `feed` names it, so
 * a move finds its slot without visiting the avatar's object, which is seldom in the processor's cache.
 */
export class Handles {
  size = 0;
  readonly #firstFeed: number;
  readonly #slots: number[] = [];

  constructor(peerIndex: number) {
    this.#firstFeed = peerIndex * 2 ** SLOT_BITS;
  }

  slotOf({ feed }: AvatarTable, handle: number): number {
    const slot = this.#slots[handle] ?? NO_SLOT;
    return slot !== NO_SLOT && feed[slot] === this.#firstFeed + handle ? slot : NO_SLOT;
  }

  allSlots(table: AvatarTable): number[] {
    return this.#slots.map((_, handle) => this.slotOf(table, handle)).filter((slot) => slot !== NO_SLOT);
  }

  bind({ feed }: AvatarTable, handle: number, slot: number): void {
    while (this.#slots.length <= handle) this.#slots.push(NO_SLOT);
    if (this.#slots[handle] === NO_SLOT) this.size++;
    this.#slots[handle] = slot;
    feed[slot] = this.#firstFeed + handle;
  }

  release(handle: number): void {
    if ((this.#slots[handle] ?? NO_SLOT) === NO_SLOT) return;
    this.#slots[handle] = NO_SLOT;
    this.size--;
  }

  renumber(newSlots: Int32Array): void {
    const slots = this.#slots;
    // A stale handle may get any slot, since that slot's `feed` does not name it.
    for (let handle = 0; handle < slots.length; handle++)
      if (slots[handle] !== NO_SLOT) slots[handle] = newSlots[slots[handle]];
  }
}
