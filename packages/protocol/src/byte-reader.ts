import { decodeText } from '#text';
import { MAX_VARINT_BYTES } from './number-writer.ts';
import { DECIMAL_SCALE } from './wire.ts';

/** Bytes that do not follow the format. */
export class DecodeError extends Error {
  override name = 'DecodeError';
}

/** The counterpart of `ByteWriter`. It throws `DecodeError` rather than read past its end. */
export class ByteReader {
  readonly bytes: Uint8Array;
  readonly end: number;
  offset: number;

  constructor(bytes: Uint8Array, start: number = 0, end: number = bytes.length) {
    this.bytes = bytes;
    this.offset = start;
    this.end = end;
  }

  get done(): boolean {
    return this.offset >= this.end;
  }

  /** Passes over `count` bytes, and returns the offset of the first. */
  skip(count: number): number {
    if (count > this.end - this.offset) throw new DecodeError('the message ends too early');
    this.offset += count;
    return this.offset - count;
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  varint(): number {
    const first = this.byte();
    if (first < 128) return first;
    let value = first - 128;
    for (let count = 1, scale = 128; count < MAX_VARINT_BYTES; count++, scale *= 128) {
      const next = this.byte();
      value += (next & 127) * scale;
      if (next < 128 && value <= Number.MAX_SAFE_INTEGER) return value;
    }
    throw new DecodeError('a number is too large');
  }

  signed(): number {
    const value = this.varint();
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  float64(): number {
    return new DataView(this.bytes.buffer, this.bytes.byteOffset + this.skip(8), 8).getFloat64(0, true);
  }

  decimal(): number {
    const head = this.varint();
    if (head === 1) return this.float64();
    if (head % 2 === 1) throw new DecodeError('a number has an unknown form');
    return (head % 4 === 0 ? head / 4 : -(head + 2) / 4) / DECIMAL_SCALE;
  }

  sized(): Uint8Array {
    const start = this.skip(this.varint());
    return this.bytes.subarray(start, this.offset);
  }

  text(): string {
    return this.utf8(this.varint());
  }

  /** Everything up to the end, as text. */
  rest(): string {
    return this.utf8(this.end - this.offset);
  }

  utf8(count: number): string {
    const start = this.skip(count);
    try {
      return decodeText(this.bytes, start, this.offset);
    } catch {
      throw new DecodeError('text is not UTF-8');
    }
  }
}
