import { NumberBuffer } from './number-buffer.ts';
import { X, Y } from './records.ts';
import type { Box, Terrain } from './terrain.ts';
import type { Leaf } from './tree.ts';

export interface PlannedLeaf extends Leaf {
  box: Box;
  /** Its place in the list of workers. */
  worker: number;
}

export const byPlace = (a: Leaf, b: Leaf): number => a.region - b.region || (a.path < b.path ? -1 : 1);

/** Who runs which leaf. Every worker works out the same from the same trees. */
export class Plan {
  leaves: PlannedLeaf[] = [];
  readonly #terrain: Terrain;
  readonly #workerOfCell: Uint8Array;
  /** One for each worker. */
  readonly #messages: NumberBuffer[];

  constructor(terrain: Terrain, workers: number) {
    this.#terrain = terrain;
    this.#workerOfCell = new Uint8Array(terrain.cells ** 2);
    this.#messages = Array.from({ length: workers }, () => new NumberBuffer());
  }

  /** Workers get runs of neighboring leaves with equal predicted times, so that margins are short. */
  deal(leaves: readonly Leaf[]): void {
    const [{ cells }, workers] = [this.#terrain, this.#messages.length];
    const totalMs = leaves.reduce((sum, { ms }) => sum + ms, 0);
    let beforeMs = 0;
    this.leaves = leaves.toSorted(byPlace).map(({ region, path, ms, actors }, index) => {
      const share = totalMs > 0 ? (beforeMs + ms / 2) / totalMs : index / leaves.length;
      const worker = Math.min(Math.floor(share * workers), workers - 1);
      const box = this.#terrain.boxOf(region, path);
      for (let row = box[1]; row < box[3]; row++)
        this.#workerOfCell.fill(worker, row * cells + box[0], row * cells + box[2]);
      beforeMs += ms;
      return { region, path, ms, actors, box, worker };
    });
  }

  /**
   * For each worker, the actors in its leaves, which hands them over, and those in the margin of one cell around them.
   * `own` keeps them all, as a few too many cost less than a copy. The result is valid until the next call.
   */
  route(actors: Float64Array, stride: number, own: number): Float64Array[] {
    const [terrain, messages] = [this.#terrain, this.#messages];
    if (messages.length === 1) return [actors];
    const lengths = new Int32Array(messages.length);
    const workers = new Int32Array(9);
    let lastCell = -1;
    let count = 0;
    for (let at = 0; at < actors.length; at += stride) {
      const column = terrain.along(actors[at + X]);
      const row = terrain.along(actors[at + Y]);
      // They come in the order of the cells that they were in.
      if (row * terrain.cells + column !== lastCell) count = this.#othersAround(column, row, own, workers);
      lastCell = row * terrain.cells + column;
      for (let place = 0; place < count; place++) {
        const to = lengths[workers[place]];
        const message = messages[workers[place]].reserve(to + stride);
        for (let field = 0; field < stride; field++) message[to + field] = actors[at + field];
        lengths[workers[place]] = to + stride;
      }
    }
    return messages.map(({ numbers }, worker) => (worker === own ? actors : numbers.subarray(0, lengths[worker])));
  }

  /** Lists the others who have a cell or one next to it, and gives their number. */
  #othersAround(column: number, row: number, own: number, workers: Int32Array): number {
    const { cells } = this.#terrain;
    let count = 0;
    for (let y = Math.max(0, row - 1); y <= Math.min(row + 1, cells - 1); y++)
      for (let x = Math.max(0, column - 1); x <= Math.min(column + 1, cells - 1); x++) {
        workers[count] = this.#workerOfCell[y * cells + x];
        let place = 0;
        while (workers[place] !== workers[count]) place++;
        if (place === count && workers[count] !== own) count++;
      }
    return count;
  }
}
