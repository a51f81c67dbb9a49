import { ByteReader } from '@kiwano/protocol';

/** A reader without bounds checks, to be aimed at one update after another. Only for bytes that a shard wrote. */
export class Cursor {
  bytes: Uint8Array = new Uint8Array(0);
  at = 0;

  varint(): number {
    const first = this.bytes[this.at++];
    return first < 128 ? first : this.#longVarint(first);
  }

  signed(): number {
    const value = this.varint();
    if (value < 2 ** 30) return (value >> 1) ^ -(value & 1);
    return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
  }

  decimal(): number {
    const reader = new ByteReader(this.bytes, this.at);
    const value = reader.decimal();
    this.at = reader.offset;
    return value;
  }

  /** Passes over bytes behind their count, and returns where they start. */
  skipSized(): number {
    const count = this.varint();
    this.at += count;
    return this.at - count;
  }

  /** A copy of bytes behind their count, or `likely` if that is the same. */
  sized(likely: Uint8Array): Uint8Array {
    const { bytes } = this;
    const start = this.skipSized();
    let same = likely.length === this.at - start;
    for (let index = 0; same && index < likely.length; index++) same = likely[index] === bytes[start + index];
    return same ? likely : new Uint8Array(bytes.subarray(start, this.at));
  }

  #longVarint(first: number): number {
    const second = this.bytes[this.at++];
    let value = (first & 127) | ((second & 127) << 7);
    for (let byte = second, scale = 16_384; byte >= 128; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }
}
