/** At 1e10 steps, the edge of the world, a double has 19 fractional bits: offsets on this grid add exactly anywhere. */
const OFFSET_GRID = 2 ** -19;

/** 14 bits on that grid span ±1/64 of a step. */
const OFFSET_BITS = 14;

/** FNV-1a over UTF-16 code units, then MurmurHash3's finalizer. */
export function hashText(id: string, seed: number): number {
  let value = seed;
  for (let i = 0; i < id.length; i++) value = Math.imul(value ^ id.charCodeAt(i), 0x01000193);
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 0;
}

function offset(id: string, seed: number): number {
  return ((hashText(id, seed) >>> (32 - OFFSET_BITS)) - 2 ** (OFFSET_BITS - 1)) * OFFSET_GRID;
}

/** What is added to an avatar's x, in steps, before it is triangulated. It parts avatars on one spot, line or grid. */
export function offsetX(id: string): number {
  return offset(id, 0x811c9dc5);
}

export function offsetY(id: string): number {
  return offset(id, 0x9e3779b9);
}
