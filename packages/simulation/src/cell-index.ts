import type { Actor } from './behavior.ts';
import { type Records, X, Y } from './records.ts';
import type { Terrain } from './terrain.ts';

/** It bounds a step when a behavior lets its actors pile up. */
export const MAX_NEAR = 128;

/**
 * A worker's actors and margins, by cell and then by id. Nothing in that order depends on how the map is divided, so
 * every actor meets the same neighbors in the same order on any number of workers.
 */
export class CellIndex {
  /** Sorted. */
  readonly numbers: Float64Array;
  /** The first actor of each cell, and the end. */
  readonly starts: Int32Array;
  readonly #cells: number;
  readonly #records: Records;
  /** Made as they are needed, and forgotten row by row, so that they die young. */
  #objects: (Actor | undefined)[];

  constructor(terrain: Terrain, records: Records, parcels: readonly Float64Array[]) {
    const { stride } = records;
    const { cells } = terrain;
    const count = parcels.reduce((sum, { length }) => sum + length, 0) / stride;
    const cellOf = (numbers: Float64Array, at: number): number =>
      terrain.along(numbers[at + Y]) * cells + terrain.along(numbers[at + X]);
    const starts = new Int32Array(cells * cells + 2);
    for (const parcel of parcels) for (let at = 0; at < parcel.length; at += stride) starts[cellOf(parcel, at) + 2]++;
    for (let cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];

    const numbers = new Float64Array(count * stride);
    const firsts = starts.slice(1);
    for (const parcel of parcels)
      for (let at = 0; at < parcel.length; at += stride) {
        const cell = cellOf(parcel, at);
        // An insertion sort, as they come nearly in the order of the last step.
        let to = stride * starts[cell + 1]++;
        for (; to > stride * firsts[cell] && numbers[to - stride] > parcel[at]; to -= stride)
          for (let field = 0; field < stride; field++) numbers[to + field] = numbers[to - stride + field];
        for (let field = 0; field < stride; field++) numbers[to + field] = parcel[at + field];
      }
    [this.numbers, this.starts, this.#cells, this.#records] = [numbers, starts, cells, records];
    this.#objects = new Array(count);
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

  forget(row: number, minColumn: number, maxColumn: number): void {
    if (row < 0 || row >= this.#cells) return;
    const first = row * this.#cells;
    this.#objects.fill(
      undefined,
      this.starts[first + Math.max(0, minColumn - 1)],
      this.starts[first + Math.min(maxColumn + 1, this.#cells)],
    );
  }
}
