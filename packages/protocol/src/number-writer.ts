import { DECIMAL_SCALE } from './wire.ts';

/** The longest varint: 53 bits at 7 a byte. */
export const MAX_VARINT_BYTES = 8;

/** Writes `value`, a safe non-negative integer, and returns the offset after it. The caller has made room. */
export function putVarint(bytes: Uint8Array, offset: number, value: number): number {
  let at = offset;
  let rest = value;
  while (rest > 0x7fffffff) {
    bytes[at++] = (rest % 128) | 128;
    rest = Math.floor(rest / 128);
  }
  let small = rest | 0;
  while (small > 127) {
    bytes[at++] = (small & 127) | 128;
    small >>= 7;
  }
  bytes[at++] = small;
  return at;
}

/** Maps 0, -1, 1, -2… to 0, 1, 2, 3… by arithmetic, since positions exceed 32 bits. */
export function zigzag(value: number): number {
  return 2 * Math.abs(value) - +(value < 0);
}

const floatBytes = /* @__PURE__ */ new Uint8Array(8);
const float = /* @__PURE__ */ (() => new DataView(floatBytes.buffer))();

/** Any number, without loss, in up to 9 bytes: an even varint holds thousandths, and 1 announces a float64. */
export function putDecimal(bytes: Uint8Array, offset: number, value: number): number {
  const scaled = Math.round(value * DECIMAL_SCALE);
  if (scaled / DECIMAL_SCALE === value && Math.abs(scaled) < 2 ** 40)
    return putVarint(bytes, offset, 2 * zigzag(scaled));
  bytes[offset] = 1;
  float.setFloat64(0, value, true);
  bytes.set(floatBytes, offset + 1);
  return offset + 9;
}

/** A growing buffer of numbers. Its fields are public so that hot loops can `reserve` once and write directly. */
export class NumberWriter {
  bytes: Uint8Array;
  length = 0;

  constructor(capacity: number = 256) {
    this.bytes = new Uint8Array(capacity);
  }

  reserve(extra: number): void {
    if (this.length + extra <= this.bytes.length) return;
    const grown = new Uint8Array(Math.max(this.bytes.length * 2, this.length + extra));
    grown.set(this.bytes.subarray(0, this.length));
    this.bytes = grown;
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  varint(value: number): void {
    this.reserve(MAX_VARINT_BYTES);
    this.length = putVarint(this.bytes, this.length, value);
  }

  signed(value: number): void {
    this.varint(zigzag(value));
  }

  decimal(value: number): void {
    this.reserve(9);
    this.length = putDecimal(this.bytes, this.length, value);
  }

  /** A copy of what was written. The writer starts again. */
  take(): Uint8Array {
    const copy = this.bytes.slice(0, this.length);
    this.length = 0;
    return copy;
  }
}
