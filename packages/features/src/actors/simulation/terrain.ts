import { hashText } from '@kiwano/geometry';
import type { Area } from '@kiwano/protocol';

/** Along a side. With more, cells are wider than the sight, and the tables by cell stay small. */
const MAX_CELLS = 1024;

/** Places on the ring for each worker, which even out their shares. */
const RING_PLACES = 64;

/** Cells, from the least up to but not including the most. */
export type Box = [minColumn: number, minRow: number, maxColumn: number, maxRow: number];

export interface TerrainFacts {
  side: number;
  sight: number;
  /** Along a side. */
  regions: number;
}

/** The map, as square regions of square cells. An actor sees no farther than into the next cell. */
export class Terrain {
  readonly side: number;
  readonly regions: number;
  /** Along a side. */
  readonly cells: number;
  readonly #cellsAUnit: number;

  constructor({ side, sight, regions }: TerrainFacts) {
    this.side = side;
    this.cells = Math.max(1, Math.min(Math.floor(side / (1.000001 * sight)), MAX_CELLS));
    this.regions = Math.min(regions, this.cells);
    this.#cellsAUnit = this.cells / side;
  }

  get regionCount(): number {
    return this.regions ** 2;
  }

  /** The column of an x, or the row of a y. */
  along(coordinate: number): number {
    return Math.max(0, Math.min(Math.floor((coordinate + this.side / 2) * this.#cellsAUnit), this.cells - 1));
  }

  /** Regions are numbered in a snake, so each touches the next. Each digit of `path` halves the longer side. */
  boxOf(region: number, path: string = ''): Box {
    const row = Math.floor(region / this.regions);
    const column = row % 2 === 0 ? region % this.regions : this.regions - 1 - (region % this.regions);
    const box = [column, row, column + 1, row + 1].map((edge) => Math.round((edge * this.cells) / this.regions)) as Box;
    for (const digit of path) {
      const axis = box[2] - box[0] > box[3] - box[1] ? 0 : 1;
      box[digit === '0' ? axis + 2 : axis] = (box[axis] + box[axis + 2]) >> 1;
    }
    return box;
  }

  areaOf(box: Box): Area {
    const [minX, minY, maxX, maxY] = box.map((edge) => edge / this.#cellsAUnit - this.side / 2);
    return { minX, minY, maxX, maxY };
  }
}

/** Consistent hashing: each region's master is the next worker on a ring, so one that comes or goes moves only its own. */
export function mastersOf(regionCount: number, workers: readonly string[]): string[] {
  const ring = workers
    .flatMap((id) =>
      Array.from({ length: RING_PLACES }, (_, place) => ({ id, at: hashText(`${id} ${place}`, 0) >>> 0 })),
    )
    .sort((a, b) => a.at - b.at || (a.id < b.id ? -1 : 1));
  return Array.from({ length: regionCount }, (_, region) => {
    const at = hashText(`region ${region}`, 0) >>> 0;
    return (ring.find((place) => place.at >= at) ?? ring[0]).id;
  });
}
