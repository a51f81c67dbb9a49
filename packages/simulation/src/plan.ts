import { X, Y } from './records.ts';
import type { Box, Terrain } from './terrain.ts';
import type { Leaf } from './tree.ts';

export interface PlannedLeaf extends Leaf {
  box: Box;
  /** Its place in the list of workers. */
  worker: number;
}

export const byPlace = (a: Leaf, b: Leaf): number => a.region - b.region || (a.path < b.path ? -1 : 1);

/** Who runs which leaf in one step. Every worker works out the same from the same trees. */
export class Plan {
  readonly leaves: PlannedLeaf[];
  readonly #terrain: Terrain;
  readonly #workers: number;
  readonly #workerOfCell: Uint8Array;

  /** Workers get runs of neighboring leaves with equal predicted times, so that margins are short. */
  constructor(terrain: Terrain, leaves: readonly Leaf[], workers: number) {
    const { cells } = terrain;
    this.#terrain = terrain;
    this.#workers = workers;
    this.#workerOfCell = new Uint8Array(cells * cells);
    const totalMs = leaves.reduce((sum, { ms }) => sum + ms, 0);
    let beforeMs = 0;
    this.leaves = leaves.toSorted(byPlace).map((leaf, index) => {
      const share = totalMs > 0 ? (beforeMs + leaf.ms / 2) / totalMs : index / leaves.length;
      const worker = Math.min(Math.floor(share * workers), workers - 1);
      const box = terrain.boxOf(leaf.region, leaf.path);
      for (let row = box[1]; row < box[3]; row++)
        this.#workerOfCell.fill(worker, row * cells + box[0], row * cells + box[2]);
      beforeMs += leaf.ms;
      return { ...leaf, box, worker };
    });
  }

  /** For each worker, the actors in its leaves, which hands them over, and those in the margin of one cell around them. */
  route(actors: Float64Array, stride: number): Float64Array[] {
    if (this.#workers === 1) return [actors];
    const [terrain, workerOfCell, last] = [this.#terrain, this.#workerOfCell, this.#terrain.cells - 1];
    const bound: number[][] = Array.from({ length: this.#workers }, () => []);
    const lastSent = new Int32Array(this.#workers).fill(-1);
    for (let at = 0; at < actors.length; at += stride) {
      const column = terrain.along(actors[at + X]);
      const row = terrain.along(actors[at + Y]);
      for (let y = Math.max(0, row - 1); y <= Math.min(row + 1, last); y++)
        for (let x = Math.max(0, column - 1); x <= Math.min(column + 1, last); x++) {
          const worker = workerOfCell[y * (last + 1) + x];
          if (lastSent[worker] !== at) bound[worker].push(at);
          lastSent[worker] = at;
        }
    }
    return bound.map((offsets) => {
      const parcel = new Float64Array(offsets.length * stride);
      let to = 0;
      for (const at of offsets) for (let field = 0; field < stride; field++) parcel[to++] = actors[at + field];
      return parcel;
    });
  }
}
