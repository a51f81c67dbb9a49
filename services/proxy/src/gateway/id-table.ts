import { randomInt } from 'node:crypto';
import { Pool } from './pool.ts';

export const NONE = -1;

const FNV_PRIME = 16_777_619;

/** A key is a block of the pool: the slot, the count of bytes, and the bytes. */
const KEY_HEAD = 2;
const keySize = (byteCount: number): number => KEY_HEAD + 2 * ((byteCount + 7) >> 3);

/** Gives each id a small number, its slot, and finds it by its UTF-8 bytes without making a string. */
export class IdTable {
  readonly #pool = new Pool();
  readonly #keyOfSlot: number[] = [];
  readonly #free: number[] = [];
  /** Players choose their ids, and must not be able to aim them at one bucket. */
  readonly #seed = randomInt(2 ** 31) | 0;
  /** Pairs of a key, or `NONE`, and its hash. Probing is linear, and at most half are in use. */
  #buckets = new Int32Array(128).fill(NONE);

  find(bytes: Uint8Array, start: number, end: number): number {
    const hash = this.#hash(bytes, start, end);
    const buckets = this.#buckets;
    const mask = buckets.length - 2;
    const { words, bytes: known } = this.#pool;
    for (let bucket = hash & mask; buckets[bucket] !== NONE; bucket = (bucket + 2) & mask) {
      const key = buckets[bucket];
      if (buckets[bucket + 1] !== hash || words[key + 1] !== end - start) continue;
      const shift = 4 * (key + KEY_HEAD) - start;
      let at = start;
      while (at < end && known[at + shift] === bytes[at]) at++;
      if (at === end) return words[key];
    }
    return NONE;
  }

  /** For an id that is not in the table. */
  add(bytes: Uint8Array, start: number, end: number): number {
    const pool = this.#pool;
    const slot = this.#free.pop() ?? this.#keyOfSlot.length;
    if (4 * slot === this.#buckets.length) this.#grow();
    const key = pool.take(keySize(end - start));
    pool.words[key] = slot;
    pool.words[key + 1] = end - start;
    pool.bytes.set(bytes.subarray(start, end), 4 * (key + KEY_HEAD));
    this.#keyOfSlot[slot] = key;
    this.#insert(key, this.#hash(bytes, start, end));
    return slot;
  }

  remove(slot: number): void {
    const buckets = this.#buckets;
    const mask = buckets.length - 2;
    const key = this.#keyOfSlot[slot];
    const id = this.#bytesOf(slot);
    let hole = this.#hash(id, 0, id.length) & mask;
    while (buckets[hole] !== key) hole = (hole + 2) & mask;
    // Those that were pushed past the hole move up, or a search would stop short of them.
    for (let bucket = (hole + 2) & mask; buckets[bucket] !== NONE; bucket = (bucket + 2) & mask) {
      const home = buckets[bucket + 1] & mask;
      if (((bucket - home) & mask) < ((bucket - hole) & mask)) continue;
      buckets.copyWithin(hole, bucket, bucket + 2);
      hole = bucket;
    }
    buckets[hole] = NONE;
    this.#pool.giveBack(key, keySize(id.length));
    this.#free.push(slot);
  }

  textOf(slot: number): string {
    return this.#bytesOf(slot).toString();
  }

  #bytesOf(slot: number): Buffer {
    const { words } = this.#pool;
    const key = this.#keyOfSlot[slot];
    return Buffer.from(words.buffer, 4 * (key + KEY_HEAD), words[key + 1]);
  }

  #hash(bytes: Uint8Array, start: number, end: number): number {
    let hash = this.#seed;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME);
    return hash ^ (hash >>> 15);
  }

  #insert(key: number, hash: number): void {
    const buckets = this.#buckets;
    const mask = buckets.length - 2;
    let bucket = hash & mask;
    while (buckets[bucket] !== NONE) bucket = (bucket + 2) & mask;
    buckets[bucket] = key;
    buckets[bucket + 1] = hash;
  }

  #grow(): void {
    const old = this.#buckets;
    this.#buckets = new Int32Array(2 * old.length).fill(NONE);
    for (let bucket = 0; bucket < old.length; bucket += 2)
      if (old[bucket] !== NONE) this.#insert(old[bucket], old[bucket + 1]);
  }
}
