/** A copy of a column with room for `length` values. */
export function grown<Column extends Uint8Array | Int32Array | Float64Array>(column: Column, length: number): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

/** Blocks of a few sizes in one array, since an array for each costs a cache miss more. It never shrinks. */
export class Pool {
  /** Two views of the same memory. `take` may replace them. */
  words = new Int32Array(1024);
  bytes = new Uint8Array(this.words.buffer);
  readonly #freeBySize = new Map<number, number[]>();
  #used = 0;

  /** Returns where a block of so many words starts. It may hold anything. */
  take(size: number): number {
    const free = this.#freeBySize.get(size)?.pop();
    if (free !== undefined) return free;
    this.#used += size;
    if (this.#used > this.words.length) {
      this.words = grown(this.words, 2 * this.#used);
      this.bytes = new Uint8Array(this.words.buffer);
    }
    return this.#used - size;
  }

  giveBack(start: number, size: number): void {
    const free = this.#freeBySize.get(size);
    if (free) free.push(start);
    else this.#freeBySize.set(size, [start]);
  }
}
