import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { DensityReport, Tile, TileChanges, TileCounts } from '../messages.pb.ts';
import { TILE_CELLS } from '../tile.ts';
import type { Grid, Grids } from './grid.ts';

export interface SharedTile extends Tile {
  name: string;
  users: number;
}

/** A shard's last counts by tile, the last tile that they take in, and what it is to be told next. */
interface TileLink extends TileChanges {
  counts: Map<number, TileCounts>;
  lastTile: number;
}

const tileOf = (cell: number): number => Math.floor(cell / TILE_CELLS);

/** The tiles that a proxy's grids lie on. Shards hear of each once, however many grids share it. */
export class Tiles {
  readonly #links = new Map<string, TileLink>();
  readonly #grids: Grids;
  readonly #byName = new Map<string, SharedTile>();
  #lastKey = 0;

  constructor(grids: Grids) {
    this.#grids = grids;
  }

  get size(): number {
    return this.#byName.size;
  }

  shardUp(id: string): void {
    this.#links.set(id, { counts: new Map(), lastTile: 0, tiles: [...this.#byName.values()], endedTiles: [] });
  }

  shardDown(id: string): void {
    this.#links.delete(id);
  }

  read(shard: string, { lastTile, tiles }: DensityReport): void {
    const link = this.#links.get(shard) as TileLink;
    link.counts = new Map(tiles.map((tile) => [tile.key, tile]));
    link.lastTile = lastTile;
  }

  send(toShard: (shard: string, changes: TileChanges) => void): void {
    for (const [shard, { tiles, endedTiles }] of this.#links)
      if (tiles.length + endedTiles.length > 0)
        toShard(shard, { tiles: tiles.splice(0), endedTiles: endedTiles.splice(0) });
  }

  /** The tiles under a grid: at most four, as it is no larger than one. */
  acquire(space: string, { cellSize, firstColumn, firstRow, columns, rows }: Grid): SharedTile[] {
    const across = Array.from({ length: columns }, (_, i) => tileOf(this.#grids.wrap(firstColumn + i, cellSize)));
    const up = new Set([tileOf(firstRow), tileOf(firstRow + rows - 1)]);
    return [...new Set(across)].flatMap((column) => Array.from(up, (row) => this.#use(space, cellSize, column, row)));
  }

  release(tiles: SharedTile[]): void {
    for (const tile of tiles) {
      if (--tile.users > 0) continue;
      this.#byName.delete(tile.name);
      for (const link of this.#links.values()) link.endedTiles.push(tile.key);
    }
  }

  /** Whether every shard has counted them. */
  areCounted(tiles: SharedTile[]): boolean {
    const newest = Math.max(...tiles.map(({ key }) => key));
    for (const { lastTile } of this.#links.values()) if (lastTile < newest) return false;
    return true;
  }

  /** Whether a shard that has counted anybody in them says that their space has a range. */
  areRanged(tiles: SharedTile[]): boolean {
    return [...this.#links.values()].some(({ counts }) => tiles.some(({ key }) => counts.get(key)?.ranged));
  }

  /** The sums of all shards' last counts, row by row. */
  count({ cellSize, firstColumn, firstRow, columns, rows }: Grid, tiles: SharedTile[]): number[] {
    const counts = new Array<number>(columns * rows).fill(0);
    const columnAt = new Map<number, number>();
    for (let column = 0; column < columns; column++)
      columnAt.set(this.#grids.wrap(firstColumn + column, cellSize), column);
    for (const tile of tiles) {
      const across = Array.from({ length: TILE_CELLS }, (_, i) => columnAt.get(tile.column * TILE_CELLS + i) ?? -1);
      for (const link of this.#links.values()) {
        const cells = link.counts.get(tile.key)?.cells ?? [];
        for (let at = 0; at < cells.length; at += 2) {
          const column = across[cells[at] % TILE_CELLS];
          const row = tile.row * TILE_CELLS + tileOf(cells[at]) - firstRow;
          if (column >= 0 && row >= 0 && row < rows) counts[row * columns + column] += cells[at + 1];
        }
      }
    }
    return counts;
  }

  #use(space: string, cellSize: number, column: number, row: number): SharedTile {
    const name = `${cellSize} ${column} ${row} ${space}`;
    let tile = this.#byName.get(name);
    if (!tile) {
      tile = { key: ++this.#lastKey, cellSize, column, row, name, users: 0 };
      if (space !== DEFAULT_SPACE) tile.space = space;
      this.#byName.set(name, tile);
      for (const link of this.#links.values()) link.tiles.push(tile);
    }
    tile.users++;
    return tile;
  }
}
