import type { ObjectChange, StoredObject, TileContents, TileNews } from '../messages.pb.ts';
import { fullId, fullIdOf, isMarker, prefixIn, tileOf } from '../names.ts';
import type { Tiling } from '../tiling.ts';
import { Copy, type FollowedTile, revisionIn, type TileViewer } from './copy.ts';
import type { Sources } from './sources.ts';

/** So that an avatar that paces along an edge does not load a tile again and again. */
const KEEP_UNUSED_MS = 5000;

/** The tiles around a proxy's avatars, and the objects in them. */
export class FollowedTiles {
  readonly byName = new Map<string, FollowedTile>();
  /** By full id. */
  readonly copies = new Map<string, Copy>();
  readonly #tiling: Tiling;
  readonly #sources: Sources;
  /** Oldest first. */
  readonly #unusedSinceMs = new Map<FollowedTile, number>();

  constructor(tiling: Tiling, sources: Sources) {
    this.#tiling = tiling;
    this.#sources = sources;
  }

  follow(name: string, viewer: TileViewer): FollowedTile {
    let tile = this.byName.get(name);
    if (!tile) {
      tile = { name, revisions: [], copies: new Set(), viewers: new Set() };
      this.byName.set(name, tile);
      this.#sources.assign(tile);
    }
    tile.viewers.add(viewer);
    this.#unusedSinceMs.delete(tile);
    return tile;
  }

  unfollow(tile: FollowedTile, viewer: TileViewer, nowMs: number): void {
    tile.viewers.delete(viewer);
    if (tile.viewers.size === 0) this.#unusedSinceMs.set(tile, nowMs);
  }

  expire(nowMs: number): void {
    for (const [tile, sinceMs] of this.#unusedSinceMs) {
      if (nowMs - sinceMs < KEEP_UNUSED_MS) break;
      this.#unusedSinceMs.delete(tile);
      this.byName.delete(tile.name);
      this.#sources.release(tile);
      for (const copy of tile.copies) this.#remove(copy);
    }
  }

  read(from: string, { tile: name, contents, changes, partition, partitions }: TileNews, nowMs: number): void {
    const tile = this.byName.get(name);
    if (tile?.server !== from) return;
    while (tile.revisions.length < partitions) tile.revisions.push(0);
    if (contents && contents.revision > tile.revisions[partition]) this.#load(tile, partition, contents);
    for (const change of changes) {
      // Anything else is from before the tile was last asked for, and the answer to that is on its way.
      if (change.previous.some((link) => link.tile === name && link.revision === tile.revisions[partition]))
        this.#apply(tile, partition, change, nowMs);
    }
  }

  #load(tile: FollowedTile, partition: number, { revision, objects }: TileContents): void {
    tile.revisions[partition] = revision;
    const present = new Set(objects.map(({ id }) => id));
    for (const copy of tile.copies)
      if (copy.partition === partition && copy.object.version <= revision && !present.has(copy.object.id))
        this.#remove(copy);
    for (const object of objects) {
      const known = this.copies.get(fullIdOf(object));
      if (!known) this.#place(new Copy(object, partition), object, tile);
      // Only a copy from after this revision is ahead. Any other that differs is old, or a write that the store has lost.
      else if (known.object.version !== object.version && known.object.version <= revision)
        this.#change(known, object, tile);
    }
    for (const viewer of tile.viewers) viewer.lookAgain();
  }

  #apply(
    tile: FollowedTile,
    partition: number,
    { id, version, object, coordinator }: ObjectChange,
    nowMs: number,
  ): void {
    tile.revisions[partition] = version;
    if (isMarker(tile.name)) return;
    const known = this.copies.get(fullId(prefixIn(tile.name), id));
    if (known && known.object.version >= version) return;
    // An object that has moved goes to its new tile ahead of that tile's own news, or it would blink.
    const home = object && this.byName.get(tileOf(object.spot, this.#tiling.depth));
    if (object && home && (home === tile || revisionIn(home, partition) < version)) {
      const copy = known ?? new Copy(object, partition);
      [copy.coordinator, copy.changedAtMs] = [coordinator, nowMs];
      this.#change(copy, object, home);
    } else if (known) this.#remove(known);
  }

  #place(copy: Copy, object: StoredObject, tile: FollowedTile): void {
    copy.set(object, this.#tiling.pointOf(object.x, object.y));
    if (copy.tile === tile) return;
    copy.tile?.copies.delete(copy);
    copy.tile = tile;
    tile.copies.add(copy);
    this.copies.set(fullIdOf(object), copy);
  }

  #change(copy: Copy, object: StoredObject, tile: FollowedTile): void {
    const old = copy.tile;
    const was = { x: copy.x, y: copy.y, z: copy.z };
    this.#place(copy, object, tile);
    if (old !== tile) for (const viewer of old?.viewers ?? []) viewer.consider(copy, was);
    for (const viewer of tile.viewers) viewer.consider(copy, was);
  }

  #remove(copy: Copy): void {
    const tile = copy.tile as FollowedTile;
    copy.tile = undefined;
    tile.copies.delete(copy);
    this.copies.delete(fullIdOf(copy.object));
    const was = { x: copy.x, y: copy.y, z: copy.z };
    for (const viewer of tile.viewers) viewer.consider(copy, was);
  }
}
