// Ticks fall on multiples of their period on the wall clock, so members can time what they send without agreeing on it.

/** Shards send border positions this share of a period ahead of the tick: time enough to cross a data center. */
export const PUBLISH_LEAD = 0.03;

/** A tick waits no longer than this share of a period for positions that are late. */
export const PUBLISH_PATIENCE = 0.2;

/**
 * Proxies send inputs this far ahead: just in time, and a little earlier in case that one is late or clocks differ.
 * Each costs both ends a gRPC message, so they are few.
 */
export const FLUSH_LEADS: readonly number[] = [0.22, PUBLISH_LEAD + 0.03];

/** How many times positions go out from one tick to the next, the tick's own included. */
export function beatsPerTick({ tickHz, hopHz = [] }: { tickHz: number; hopHz?: readonly number[] }): number {
  return Math.ceil(Math.max(tickHz, ...hopHz) / tickHz);
}

/** A late shard that works less of the time than this is starved by something else. Fewer avatars would not help it. */
export const OVERWORKED_BUSY = 0.4;

/** A link that has carried nothing for this long gets an empty chunk. */
export const HEARTBEAT_MS = 1000;

/** A link that brings nothing for this long is dead, or its other end is frozen. */
export const SILENCE_MS = 3500;
