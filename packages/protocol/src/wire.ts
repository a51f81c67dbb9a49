export const JSON_PROTOCOL = 'kiwano.v1.json';
export const BINARY_PROTOCOL = 'kiwano.v1.bin';

/** Positions travel as whole steps of 0.01, which on the sphere are 1e-7 degrees, the longitude first. */
export const STEPS_PER_UNIT = 100;

/** `z` and `heading` are short on the wire when they are whole thousandths. */
export const DECIMAL_SCALE = 1000;

export function toSteps(coordinate: number): number {
  // Adding zero turns -0 into 0.
  return Math.round(coordinate * STEPS_PER_UNIT) + 0;
}

export function fromSteps(steps: number): number {
  return steps / STEPS_PER_UNIT;
}

/** A binary frame is a run of records: one of these bytes, a varint length, and the payload. */
export const ServerRecord = {
  welcome: 1,
  update: 2,
  neighbors: 3,
  message: 4,
  ack: 5,
  error: 6,
  teleport: 7,
  announcement: 8,
  // Only for gateways.
  joined: 9,
  removed: 10,
  view: 11,
  viewers: 12,
  messageToMany: 13,
  // The group's name as text, and then the payload of `message` or `messageToMany`.
  groupMessage: 14,
  groupMessageToMany: 15,
  presence: 16,
  sample: 17,
  density: 18,
  objects: 19,
  'arbiter.duty': 20,
  'arbiter.duties': 21,
  'arbiter.end': 22,
  'arbiter.message': 23,
  'arbiter.roam': 24,
  actors: 25,
  self: 26,
  // Only for gateways: a space's name as text, and then the payload of `objects`.
  spaceObjects: 27,
  relocate: 28,
} as const;

/**
 * An update's payload is a varint of milliseconds since the connection's last update (since 1970 for
 * the first), a varint of these bits, and then each section whose bit is set, in this order: a varint
 * count and its entries.
 *
 * The view is an ordered list: leaving closes the gap, entering appends. Entries name an avatar by its
 * `skip`, the number of places passed over since the section's last entry (or the start of the list).
 *
 * - leave: `skip`, in the list as it was before this section
 * - enter: a varint of `Field` bits, id as text, signed x and y in steps, then the fields that are present
 * - move: varint `skip * 4 + Field bits`, signed dx and dy in steps, then the fields that are present, and
 *   the `timeByte` if the welcome had `times`
 * - state: `skip`, state as JSON text
 * - hop: varint `skip * 8 + hop`
 * - trusted: `skip`, the value as JSON text. It is last, so that a reader which does not know it stops before it.
 */
export const Section = { leave: 1, enter: 2, move: 4, state: 8, reset: 16, hop: 32, trusted: 64 } as const;

/**
 * If the welcome had `differences`, the text in a `state` or `trusted` entry may be this byte, with which no JSON
 * begins, and then edits to the avatar's last text: a varint of bytes to keep, text to insert, and a varint of bytes to
 * drop. What is left after the last edit is kept.
 */
export const DIFFERENCE_MARK = 0;

/** Optional parts of an entry, in this order: `z` and `heading` as decimals, `state` as JSON text. */
export const Field = { z: 1, heading: 2, state: 4 } as const;

/** Optional parts of an object's entry: `expiresAt` as a varint, and then `state` as JSON text. */
export const ObjectField = { readOnly: 1, expiresAt: 2, state: 4 } as const;

/** Further bits of a client's move. `time` is one byte behind the fields, and `jump` has none. */
export const MoveField = { time: 8, jump: 16 } as const;
