/** Points by slot. A slot whose `x` is NaN is empty. */
export interface Points {
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** One past the last slot in use. */
  readonly size: number;
}

export interface Point {
  x: number;
  y: number;
}

export function squaredDistance({ x, y }: Points, a: number, b: number): number {
  return (x[a] - x[b]) * (x[a] - x[b]) + (y[a] - y[b]) * (y[a] - y[b]);
}

export function barycenterOf({ x, y }: Points, slots: Int32Array): Point {
  // Summing differences keeps the precision of a tight crowd far from the origin.
  const [originX, originY] = [x[slots[0]], y[slots[0]]];
  let sumX = 0;
  let sumY = 0;
  for (let i = 0; i < slots.length; i++) {
    sumX += x[slots[i]] - originX;
    sumY += y[slots[i]] - originY;
  }
  return { x: originX + sumX / slots.length, y: originY + sumY / slots.length };
}

/** `array` if it has `length` elements, otherwise an empty one with room to spare. */
export function atLeast(array: Int32Array, length: number): Int32Array {
  return array.length >= length ? array : new Int32Array(length + (length >> 2) + 16);
}
