import { encodeText } from '#text';
import { NumberWriter } from './number-writer.ts';

export { MAX_VARINT_BYTES, putDecimal, putVarint, zigzag } from './number-writer.ts';

/** Adds bytes and text. */
export class ByteWriter extends NumberWriter {
  raw(source: Uint8Array, start: number = 0, end: number = source.length): void {
    const count = end - start;
    this.reserve(count);
    // Below this size a loop beats allocating a subarray.
    if (count > 64) this.bytes.set(source.subarray(start, end), this.length);
    else for (let i = 0, { bytes, length } = this; i < count; i++) bytes[length + i] = source[start + i];
    this.length += count;
  }

  float64(value: number): void {
    this.reserve(8);
    new DataView(this.bytes.buffer).setFloat64(this.length, value, true);
    this.length += 8;
  }

  /** Bytes behind their count. */
  sized(source: Uint8Array): void {
    this.varint(source.length);
    this.raw(source);
  }

  text(value: string): void {
    // Most text is a short ASCII id, for which a loop beats the encoder and allocates nothing.
    const { length } = value;
    this.reserve(1 + Math.min(length, 127));
    let ascii = 0;
    for (; length < 128 && ascii < length && value.charCodeAt(ascii) < 128; ascii++)
      this.bytes[this.length + 1 + ascii] = value.charCodeAt(ascii);
    if (ascii < length) this.sized(encodeText(value));
    else {
      this.bytes[this.length] = length;
      this.length += 1 + length;
    }
  }

  /** What was written, valid until the next write. */
  view(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}
