import { ByteReader } from '@kiwano/protocol';

/** A reader without bounds checks, to be aimed at one update after another. Only for bytes that a shard wrote. */
export class Cursor {
  bytes: Uint8Array = new Uint8Array(0);
  at = 0;

  varint(): number {
    // One byte or two is a coin toss, so no branch decides it.
    const { bytes, at } = this;
    const first = bytes[at];
    const more = first >> 7;
    const value = (first & 127) | ((bytes[at + more] << 7) & (0 - more));
    this.at = at + 1 + more;
    return value < 16_384 ? value : this.#longVarint(value - 16_384);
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

  #longVarint(low: number): number {
    let value = low;
    for (let byte = 128, scale = 16_384; byte >= 128; scale *= 128) {
      byte = this.bytes[this.at++];
      value += (byte & 127) * scale;
    }
    return value;
  }
}
