import type { Points } from './points.ts';

/** A sort key is one double: 30 bits of Morton code above the slot. */
export const SLOT_BITS = 21;
const CELLS_AN_AXIS = 2 ** 15;

function spreadBits(cell: number): number {
  let bits = (cell | (cell << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

/** The slots in use, along a Morton curve, so that neighbors in the world are neighbors in memory. */
export function spatialOrder({ x, y, size }: Points): Int32Array {
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let slot = 0; slot < size; slot++) {
    if (Number.isNaN(x[slot])) continue;
    minX = Math.min(minX, x[slot]);
    minY = Math.min(minY, y[slot]);
    maxX = Math.max(maxX, x[slot]);
    maxY = Math.max(maxY, y[slot]);
  }
  const scale = (CELLS_AN_AXIS - 1) / (Math.max(maxX - minX, maxY - minY) || 1);
  const keys = new Float64Array(size);
  let count = 0;
  for (let slot = 0; slot < size; slot++) {
    if (Number.isNaN(x[slot])) continue;
    const code = spreadBits(((x[slot] - minX) * scale) | 0) | (spreadBits(((y[slot] - minY) * scale) | 0) << 1);
    keys[count++] = code * 2 ** SLOT_BITS + slot;
  }
  keys.subarray(0, count).sort();
  const order = new Int32Array(count);
  for (let i = 0; i < count; i++) order[i] = keys[i] & (2 ** SLOT_BITS - 1);
  return order;
}
