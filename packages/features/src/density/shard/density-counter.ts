import { HALF_TURN } from '@kiwano/geometry';
import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import { DensityReport, type Tile, TileChanges, type TileCounts } from '../messages.pb.ts';
import { TILE_CELLS } from '../tile.ts';

/** All shards count in the first tick of a second on the wall clock, so few who change shards count twice. */
const EVERY_MS = 1000;

const nameOf = (column: number, row: number): string => `${column} ${row}`;

/** The tiles of one size of cell, each with the proxies that ask for it, and their keys for it. */
type Scale = Map<string, { proxy: string; key: number }[]>;

type Parts = Pick<ShardContext, 'settings' | 'table' | 'rounder' | 'toProxy'>;

/** Counts the hosted avatars in the tiles that proxies ask for: one pass for each space and size of cell, whoever asks. */
export class DensityCounter implements ShardFeature {
  readonly #parts: Parts;
  readonly #askers = new Map<string, { tiles: Map<number, Tile>; lastTile: number }>();
  /** By space, and then by size of cell. */
  readonly #scales = new Map<string, Map<number, Scale>>();
  #lastRound = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const changes = TileChanges.decode(payload);
    const asker = this.#askers.get(proxy) ?? { tiles: new Map<number, Tile>(), lastTile: 0 };
    for (const tile of changes.tiles) {
      const { key, cellSize, column, row, space = DEFAULT_SPACE } = tile;
      const scales = this.#scales.get(space) ?? new Map<number, Scale>();
      const scale: Scale = scales.get(cellSize) ?? new Map();
      this.#scales.set(space, scales.set(cellSize, scale));
      scale.set(nameOf(column, row), [...(scale.get(nameOf(column, row)) ?? []), { proxy, key }]);
      asker.tiles.set(key, tile);
      asker.lastTile = Math.max(asker.lastTile, key);
    }
    for (const key of changes.endedTiles) {
      const tile = asker.tiles.get(key);
      if (tile) this.#forget(proxy, tile);
      asker.tiles.delete(key);
    }
    if (asker.tiles.size > 0) this.#askers.set(proxy, asker);
    else this.#askers.delete(proxy);
  }

  proxyDown(proxy: string): void {
    for (const tile of this.#askers.get(proxy)?.tiles.values() ?? []) this.#forget(proxy, tile);
    this.#askers.delete(proxy);
  }

  tick(unixMs: number): void {
    if (this.#askers.size === 0) return;
    // A timer can fire a little early.
    const round = Math.floor((unixMs + 5) / EVERY_MS);
    if (round === this.#lastRound) return;
    this.#lastRound = round;
    const answers = new Map<string, TileCounts[]>(Array.from(this.#askers.keys(), (proxy) => [proxy, []]));
    const { table } = this.#parts;
    for (const [spaceName, scales] of this.#scales) {
      const space = table.spaces.get(spaceName);
      if (!space?.hostedCount) continue;
      const positions = this.#positions(table.hostedSlotsIn(space));
      const ranged = space.range !== undefined;
      for (const [cellSize, scale] of scales) {
        for (const [name, counts] of countTiles(positions, cellSize, scale)) {
          const cells = [...counts].flat();
          for (const { proxy, key } of scale.get(name) ?? []) answers.get(proxy)?.push({ key, cells, ranged });
        }
      }
    }
    for (const [proxy, { lastTile }] of this.#askers) {
      this.#parts.toProxy(proxy, DensityReport, { lastTile, tiles: answers.get(proxy) ?? [] });
    }
  }

  #forget(proxy: string, { key, cellSize, column, row, space = DEFAULT_SPACE }: Tile): void {
    const scales = this.#scales.get(space) as Map<number, Scale>;
    const scale = scales.get(cellSize) as Scale;
    const name = nameOf(column, row);
    const others = scale.get(name)?.filter((asker) => asker.proxy !== proxy || asker.key !== key) ?? [];
    if (others.length > 0) scale.set(name, others);
    else scale.delete(name);
    if (scale.size === 0) scales.delete(cellSize);
    if (scales.size === 0) this.#scales.delete(space);
  }

  /** x and y of each avatar as others see them, so that no edge of a cell tells more than a view does. */
  #positions(hosted: Int32Array): Float64Array {
    const { table, rounder, settings } = this.#parts;
    // All who ask share the counts, so an avatar that only some may see is in none.
    const slots =
      table.withAttributes.size > 0 ? hosted.filter((slot) => !table.bySlot[slot].attributes?.visibleTo) : hosted;
    const positions = new Float64Array(2 * slots.length);
    const sphere = settings.geometry === 'sphere';
    for (let i = 0; i < slots.length; i++) {
      const [x, y] = [rounder.show(table.x[slots[i]]), rounder.show(table.y[slots[i]])];
      // No cell begins at 180 degrees east, or at the north pole.
      positions[2 * i] = sphere && x === HALF_TURN ? -x : x;
      positions[2 * i + 1] = sphere && y === HALF_TURN / 2 ? y - 1 : y;
    }
    return positions;
  }
}

/** For each of the scale's tiles with anybody in it, the counts by cell. */
function countTiles(positions: Float64Array, cellSize: number, scale: Scale): Map<string, Map<number, number>> {
  const tiles = new Map<string, Map<number, number>>();
  let [column, row] = [Number.NaN, Number.NaN];
  let counts: Map<number, number> | undefined;
  for (let at = 0; at < positions.length; at += 2) {
    const [x, y] = [Math.floor(positions[at] / cellSize), Math.floor(positions[at + 1] / cellSize)];
    // They come in spatial order, so most are in the tile of the one before.
    if (Math.floor(x / TILE_CELLS) !== column || Math.floor(y / TILE_CELLS) !== row) {
      [column, row] = [Math.floor(x / TILE_CELLS), Math.floor(y / TILE_CELLS)];
      const name = nameOf(column, row);
      if (scale.has(name) && !tiles.has(name)) tiles.set(name, new Map());
      counts = tiles.get(name);
    }
    const cell = ((y - row * TILE_CELLS) * TILE_CELLS + x - column * TILE_CELLS) | 0;
    counts?.set(cell, (counts.get(cell) ?? 0) + 1);
  }
  return tiles;
}
