import type { Dice } from '../fault-sim/dice.ts';

/** One kind of input for one reader. */
export interface Target {
  name: string;
  /** `show` is told each input before it is read. Returns whether it was accepted, and throws on a fault. */
  run(dice: Dice, show: (input: Uint8Array, how?: unknown) => void): boolean;
}

const EDGE_BYTES = [0, 1, 0x7f, 0x80, 0xff, 0xc0, 0xed, ...Buffer.from('"\\,\n\r{[-e. ')];
const LETTERS = [...'ab Z09"\\/\n\0é€\u2028\ufeff😀'];

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function randomBytes(dice: Dice, most: number): Buffer {
  return Buffer.from(
    times(dice.integer(0, most), () => (dice.chance(0.4) ? dice.integer(0, 8) : dice.integer(0, 255))),
  );
}

/** A few cuts, repeats, insertions and changed bytes. */
export function mutate(dice: Dice, input: Uint8Array): Buffer {
  let bytes = Buffer.from(input);
  for (let left = dice.integer(1, 3); left > 0; left--) {
    const start = dice.integer(0, bytes.length);
    const end = Math.min(bytes.length, start + dice.pick([0, 1, 1, 1, 4, 40]));
    const part = bytes.subarray(start, end);
    const changes = [
      () => Buffer.alloc(0),
      () => Buffer.from([dice.pick(EDGE_BYTES)]),
      () => part.map((byte) => byte ^ (1 << dice.integer(0, 7))),
      () => randomBytes(dice, 6),
      // A varint of up to 2 ** 63.
      () => Buffer.from([...times(dice.integer(2, 8), () => 0xff), dice.integer(0, 127)]),
      () => Buffer.concat(Array(dice.chance(0.005) ? 2000 : dice.integer(2, 5)).fill(part)),
    ];
    const rest = dice.chance(0.05) ? Buffer.alloc(0) : bytes.subarray(end);
    bytes = Buffer.concat([bytes.subarray(0, start), dice.pick(changes)(), rest]);
  }
  return bytes;
}

export function someText(dice: Dice): string {
  return times(dice.integer(1, 14), () => dice.pick(LETTERS)).join('');
}

/** On the grid of 0.01, which both codecs carry exactly. */
export function someCoordinate(dice: Dice): number {
  const reach = dice.pick([1, 500, 1e10]);
  return dice.integer(-reach, reach) / 100 + 0;
}

export function somePose(dice: Dice) {
  const optional = (name) => dice.chance(0.3) && { [name]: dice.chance(0.5) ? someCoordinate(dice) : dice.next() };
  return { x: someCoordinate(dice), y: someCoordinate(dice), ...optional('z'), ...optional('heading') };
}

/** The time is a remainder in whole steps, which both codecs carry unchanged. */
export function someTiming(dice: Dice) {
  return { ...(dice.chance(0.5) && { time: 4 * dice.integer(0, 255) }), ...(dice.chance(0.3) && { jump: true }) };
}

export function someJson(dice: Dice, depth = 2): unknown {
  const leaves = [() => null, () => dice.chance(0.5), () => someCoordinate(dice), () => someText(dice)];
  if (depth === 0 || dice.chance(0.5)) return dice.pick(leaves)();
  const children = times(dice.integer(0, 2), () => someJson(dice, depth - 1));
  return dice.chance(0.5) ? children : Object.fromEntries(children.map((child) => [someText(dice), child]));
}
