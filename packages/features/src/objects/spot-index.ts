import type { StoredObject } from './messages.pb.ts';
import { depthOf, tileOf } from './names.ts';

/** Objects by tile. It is built for a depth when that is first asked for, and a world uses two or three. */
export class SpotIndex {
  readonly #all = new Set<StoredObject>();
  readonly #byDepth = new Map<number, Map<string, Set<StoredObject>>>();

  add(object: StoredObject): void {
    this.#all.add(object);
    for (const [depth, tiles] of this.#byDepth) file(tiles, depth, object);
  }

  remove(object: StoredObject): void {
    this.#all.delete(object);
    for (const [depth, tiles] of this.#byDepth) {
      const tile = tileOf(object.spot, depth);
      tiles.get(tile)?.delete(object);
      if (tiles.get(tile)?.size === 0) tiles.delete(tile);
    }
  }

  count(tile: string): number {
    return this.#at(depthOf(tile)).get(tile)?.size ?? 0;
  }

  list(tile: string, limit: number): StoredObject[] {
    return [...(this.#at(depthOf(tile)).get(tile) ?? [])].slice(0, limit);
  }

  #at(depth: number): Map<string, Set<StoredObject>> {
    let tiles = this.#byDepth.get(depth);
    if (!tiles) {
      tiles = new Map();
      this.#byDepth.set(depth, tiles);
      for (const object of this.#all) file(tiles, depth, object);
    }
    return tiles;
  }
}

function file(tiles: Map<string, Set<StoredObject>>, depth: number, object: StoredObject): void {
  const tile = tileOf(object.spot, depth);
  tiles.set(tile, (tiles.get(tile) ?? new Set<StoredObject>()).add(object));
}
