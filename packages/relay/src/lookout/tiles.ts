import { TILE_CELLS, type Tile } from '@kiwano/rpc/messages';
import type { Grid, Grids } from './grid.ts';
import type { Station } from './station.ts';

export interface SharedTile extends Tile {
  name: string;
  users: number;
}

const tileOf = (cell: number): number => Math.floor(cell / TILE_CELLS);

/** The tiles that a proxy's grids lie on. Shards hear of each once, however many grids share it. */
export class Tiles {
  readonly #stations: Map<string, Station>;
  readonly #grids: Grids;
  readonly #byName = new Map<string, SharedTile>();
  #lastKey = 0;

  constructor(stations: Map<string, Station>, grids: Grids) {
    this.#stations = stations;
    this.#grids = grids;
  }

  get size(): number {
    return this.#byName.size;
  }

  all(): Tile[] {
    return [...this.#byName.values()];
  }

  /** The tiles under a grid: at most four, as it is no larger than one. */
  acquire({ cellSize, firstColumn, firstRow, columns, rows }: Grid): SharedTile[] {
    const across = Array.from({ length: columns }, (_, i) => tileOf(this.#grids.wrap(firstColumn + i, cellSize)));
    const up = new Set([tileOf(firstRow), tileOf(firstRow + rows - 1)]);
    return [...new Set(across)].flatMap((column) => Array.from(up, (row) => this.#use(cellSize, column, row)));
  }

  release(tiles: SharedTile[]): void {
    for (const tile of tiles) {
      if (--tile.users > 0) continue;
      this.#byName.delete(tile.name);
      for (const station of this.#stations.values()) station.endedTiles.push(tile.key);
    }
  }

  /** Whether every shard has counted them. */
  areCounted(tiles: SharedTile[]): boolean {
    const newest = Math.max(...tiles.map(({ key }) => key));
    for (const { lastTile } of this.#stations.values()) if (lastTile < newest) return false;
    return true;
  }

  /** The sums of all shards' last counts, row by row. */
  count({ cellSize, firstColumn, firstRow, columns, rows }: Grid, tiles: SharedTile[]): number[] {
    const counts = new Array<number>(columns * rows).fill(0);
    const columnAt = new Map<number, number>();
    for (let column = 0; column < columns; column++)
      columnAt.set(this.#grids.wrap(firstColumn + column, cellSize), column);
    for (const tile of tiles) {
      const across = Array.from({ length: TILE_CELLS }, (_, i) => columnAt.get(tile.column * TILE_CELLS + i) ?? -1);
      for (const station of this.#stations.values()) {
        const cells = station.counts.get(tile.key) ?? [];
        for (let at = 0; at < cells.length; at += 2) {
          const column = across[cells[at] % TILE_CELLS];
          const row = tile.row * TILE_CELLS + tileOf(cells[at]) - firstRow;
          if (column >= 0 && row >= 0 && row < rows) counts[row * columns + column] += cells[at + 1];
        }
      }
    }
    return counts;
  }

  #use(cellSize: number, column: number, row: number): SharedTile {
    const name = `${cellSize} ${column} ${row}`;
    let tile = this.#byName.get(name);
    if (!tile) {
      tile = { key: ++this.#lastKey, cellSize, column, row, name, users: 0 };
      this.#byName.set(name, tile);
      for (const station of this.#stations.values()) station.tiles.push(tile);
    }
    tile.users++;
    return tile;
  }
}
