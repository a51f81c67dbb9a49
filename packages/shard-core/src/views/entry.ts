import { SLOT_BITS } from '@kiwano/geometry';

/** A view entry is a slot, and above it an age: the ticks for which it has lingered, 0 while it is a neighbor. */
export const SLOT_MASK = 2 ** SLOT_BITS - 1;

/** Past the longest lingering, 10 s at 60 Hz. An entry of this age leaves at the next tick, unless it is a neighbor. */
export const EXPIRED = 601;

/** What one tick may add to an age, so that the sum keeps to 10 bits. */
export const MAX_AGING = 400;

export function entryOf(slot: number, age: number): number {
  return slot | (age << SLOT_BITS);
}

export function slotOf(entry: number): number {
  return entry & SLOT_MASK;
}

export function ageOf(entry: number): number {
  return entry >> SLOT_BITS;
}
