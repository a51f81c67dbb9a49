export const COLUMNS = {
  x: Float64Array,
  y: Float64Array,
  z: Float64Array,
  heading: Float64Array,
  shownX: Float64Array,
  shownY: Float64Array,
  owner: Int16Array,
  space: Int32Array,
  placeInSpace: Int32Array,
  reach: Float64Array,
  feed: Float64Array,
  stamp: Uint16Array,
  jumpEndsMs: Float64Array,
  changes: Uint16Array,
  unsent: Uint16Array,
  entryAt: Int32Array,
  viewStart: Int32Array,
  viewLength: Int32Array,
  viewRoom: Int32Array,
  firstInView: Int32Array,
  needsCatchUp: Uint8Array,
  timed: Uint8Array,
  differences: Uint8Array,
  route: Uint16Array,
  session: Uint32Array,
  sink: Uint32Array,
  insertion: Uint32Array,
  lastFrame: Uint32Array,
  lastInput: Uint32Array,
  hasEarlyInputs: Uint8Array,
  corrections: Uint8Array,
  squaredStep: Float64Array,
} as const;

export type Columns = { -readonly [Name in keyof typeof COLUMNS]: InstanceType<(typeof COLUMNS)[Name]> };

export type Column = Columns[keyof Columns];

/** Copies as whole words where it can: one loop over six kinds of array would be slow for all. */
export function gather(from: Column, to: Column, order: Int32Array): void {
  const Word = [Uint8Array, Uint16Array, Int32Array, Int32Array][Math.log2(from.BYTES_PER_ELEMENT)];
  const [source, target] = [new Word(from.buffer), new Word(to.buffer)];
  const width = from.BYTES_PER_ELEMENT / Word.BYTES_PER_ELEMENT;
  for (let slot = 0; slot < order.length; slot++) {
    for (let word = 0; word < width; word++) target[slot * width + word] = source[order[slot] * width + word];
  }
}

/** A counting sort, which keeps the order within each space. */
export function groupBySpace(slots: Int32Array, spaceOf: Int32Array, spaceCount: number): void {
  const starts = new Int32Array(spaceCount + 1);
  for (const slot of slots) starts[spaceOf[slot] + 1]++;
  for (let space = 1; space <= spaceCount; space++) starts[space] += starts[space - 1];
  for (const slot of slots.slice()) slots[starts[spaceOf[slot]]++] = slot;
}
