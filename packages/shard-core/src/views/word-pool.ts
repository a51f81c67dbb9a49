import { ByteWriter } from '@kiwano/protocol';

/** Short runs of bytes that are copied many times. Each is a word with its length and a tag, then whole words. */
export class WordPool {
  /** Write a run here, and then call `seal`. */
  readonly draft = new ByteWriter();
  words: Int32Array = new Int32Array(256);
  /** Never 0, so that 0 can stand for no run. */
  used = 1;

  /** Stores the draft with a tag of two bits, and returns its place. */
  seal(tag: number = 0): number {
    const { draft } = this;
    draft.reserve(3);
    const { bytes, length } = draft;
    const place = this.used;
    this.used += 1 + ((length + 3) >> 2);
    if (this.used > this.words.length) {
      const grown = new Int32Array(this.used + (this.used >> 1));
      grown.set(this.words);
      this.words = grown;
    }
    const { words } = this;
    words[place] = (length << 2) | tag;
    for (let i = 0, at = place + 1; i < length; i += 4)
      words[at++] = bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24);
    draft.length = 0;
    return place;
  }
}

/** Copies `length` bytes that begin at word `from`, and returns the offset after them. It may spoil three bytes more. */
export function copyWords(words: Int32Array, from: number, length: number, target: DataView, offset: number): number {
  const end = offset + length;
  for (let word = from, at = offset; at < end; at += 4) target.setInt32(at, words[word++], true);
  return end;
}
