import { randomInt } from 'node:crypto';

export const NONE = -1;

const FNV_PRIME = 16_777_619;

/** A copy of a column with room for `length` values. */
export function grown<Column extends Uint8Array | Int32Array | Float64Array>(column: Column, length: number): Column {
  const larger = new (column.constructor as new (length: number) => Column)(length);
  larger.set(column);
  return larger;
}

/** Gives each id a small number, its slot, and finds it by its UTF-8 bytes without making a string. */
export class IdTable {
  /** One character for each byte, which is compact and quick to compare. Empty in a free slot. */
  readonly #keys: string[] = [];
  readonly #free: number[] = [];
  /** Players choose their ids, and must not be able to aim them at one bucket. */
  readonly #seed = randomInt(2 ** 31) | 0;
  #buckets = new Int32Array(64).fill(NONE);
  #next = new Int32Array(64);
  #hashes = new Int32Array(64);

  find(bytes: Uint8Array, start: number, end: number): number {
    const hash = this.#hash(bytes, start, end);
    for (let slot = this.#buckets[hash & (this.#buckets.length - 1)]; slot !== NONE; slot = this.#next[slot]) {
      if (this.#hashes[slot] !== hash) continue;
      const key = this.#keys[slot];
      let at = start;
      while (at < end && key.charCodeAt(at - start) === bytes[at]) at++;
      if (at === end && key.length === end - start) return slot;
    }
    return NONE;
  }

  /** For an id that is not in the table. */
  add(bytes: Uint8Array, start: number, end: number): number {
    const slot = this.#free.pop() ?? this.#keys.length;
    if (slot === this.#next.length) this.#grow();
    this.#keys[slot] = Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString('latin1');
    this.#hashes[slot] = this.#hash(bytes, start, end);
    this.#link(slot);
    return slot;
  }

  remove(slot: number): void {
    const next = this.#next;
    const bucket = this.#hashes[slot] & (this.#buckets.length - 1);
    let before = this.#buckets[bucket];
    if (before === slot) this.#buckets[bucket] = next[slot];
    else {
      while (next[before] !== slot) before = next[before];
      next[before] = next[slot];
    }
    this.#keys[slot] = '';
    this.#free.push(slot);
  }

  textOf(slot: number): string {
    const key = this.#keys[slot];
    return /[^ -~]/.test(key) ? Buffer.from(key, 'latin1').toString() : key;
  }

  #hash(bytes: Uint8Array, start: number, end: number): number {
    let hash = this.#seed;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
    return hash ^ (hash >>> 15);
  }

  #link(slot: number): void {
    const bucket = this.#hashes[slot] & (this.#buckets.length - 1);
    this.#next[slot] = this.#buckets[bucket];
    this.#buckets[bucket] = slot;
  }

  /** No slot is free when it is called. */
  #grow(): void {
    const size = this.#next.length;
    this.#buckets = new Int32Array(2 * size).fill(NONE);
    this.#next = new Int32Array(2 * size);
    this.#hashes = grown(this.#hashes, 2 * size);
    for (let slot = 0; slot < size; slot++) this.#link(slot);
  }
}
