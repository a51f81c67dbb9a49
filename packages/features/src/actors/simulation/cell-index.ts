import type { Actor } from './behavior.ts';
import { NumberBuffer } from './number-buffer.ts';
import { type Records, X, Y } from './records.ts';
import type { Box, Terrain } from './terrain.ts';

/** It bounds a step when a behavior lets its actors pile up. */
export const MAX_NEAR = 128;

/**
 * A worker's actors and margins, by cell and then by id. Nothing in that order depends on how the map is divided, so
 * every actor meets the same neighbors in the same order on any number of workers.
 */
export class CellIndex {
  numbers: Float64Array = new Float64Array(0);
  /** The first actor of each cell, and the end. */
  readonly starts: Int32Array;
  readonly #ends: Int32Array;
  readonly #buffer = new NumberBuffer();
  readonly #terrain: Terrain;
  readonly #cells: number;
  readonly #records: Records;
  /** Made as they are needed, and forgotten row by row, so that they die young. */
  readonly #objects: (Actor | undefined)[] = [];

  constructor(terrain: Terrain, records: Records) {
    [this.#terrain, this.#cells, this.#records] = [terrain, terrain.cells, records];
    this.starts = new Int32Array(terrain.cells ** 2 + 1);
    this.#ends = new Int32Array(terrain.cells ** 2 + 1);
  }

  /** In place of what it held. */
  fill(messages: readonly Float64Array[]): void {
    const [{ stride }, starts, ends] = [this.#records, this.starts, this.#ends];
    starts.fill(0);
    for (const message of messages) this.#count(message);
    for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    ends.set(starts);
    const count = starts[starts.length - 1];
    this.numbers = this.#buffer.reserve(count * stride).subarray(0, count * stride);
    for (const message of messages) this.#sortIn(message);
    this.#objects.fill(undefined);
    while (this.#objects.length < count) this.#objects.push(undefined);
  }

  /** The others within `sight` of an actor in a cell. */
  near(index: number, column: number, row: number, sight: number): Actor[] {
    const { numbers, starts } = this;
    const [cells, { stride, read }, objects] = [this.#cells, this.#records, this.#objects];
    const x = numbers[index * stride + X];
    const y = numbers[index * stride + Y];
    const near: Actor[] = [];
    for (let line = Math.max(0, row - 1); line <= Math.min(row + 1, cells - 1); line++) {
      const end = starts[line * cells + Math.min(column + 2, cells)];
      for (let other = starts[line * cells + Math.max(0, column - 1)]; other < end; other++) {
        const dx = numbers[other * stride + X] - x;
        const dy = numbers[other * stride + Y] - y;
        if (dx * dx + dy * dy > sight * sight || other === index) continue;
        objects[other] ??= Object.freeze(read(numbers, other * stride));
        if (near.push(objects[other] as Actor) === MAX_NEAR) return near;
      }
    }
    return near;
  }

  countIn([minColumn, minRow, maxColumn, maxRow]: Box): number {
    let count = 0;
    for (let first = minRow * this.#cells; first < maxRow * this.#cells; first += this.#cells)
      count += this.starts[first + maxColumn] - this.starts[first + minColumn];
    return count;
  }

  forget(row: number, minColumn: number, maxColumn: number): void {
    if (row < 0 || row >= this.#cells) return;
    const first = row * this.#cells;
    this.#objects.fill(
      undefined,
      this.starts[first + Math.max(0, minColumn - 1)],
      this.starts[first + Math.min(maxColumn + 1, this.#cells)],
    );
  }

  #cellOf(message: Float64Array, at: number): number {
    return this.#terrain.along(message[at + Y]) * this.#cells + this.#terrain.along(message[at + X]);
  }

  #count(message: Float64Array): void {
    for (let at = 0; at < message.length; at += this.#records.stride) this.starts[this.#cellOf(message, at) + 1]++;
  }

  /** An insertion sort within each cell, as they come nearly in the order of the last step. */
  #sortIn(message: Float64Array): void {
    const [{ stride }, { numbers, starts }, ends] = [this.#records, this, this.#ends];
    for (let at = 0; at < message.length; at += stride) {
      const cell = this.#cellOf(message, at);
      let to = stride * ends[cell]++;
      for (; to > stride * starts[cell] && numbers[to - stride] > message[at]; to -= stride)
        for (let field = 0; field < stride; field++) numbers[to + field] = numbers[to - stride + field];
      for (let field = 0; field < stride; field++) numbers[to + field] = message[at + field];
    }
  }
}
