import type { ObjectRequest, ObjectWrite, Site } from '../messages.pb.ts';
import { NO_SITE, Regions } from '../regions.ts';
import type { Tiling } from '../tiling.ts';
import type { FollowedTile } from './copy.ts';

interface Unsent {
  /** Tiles whose part on this shard has changed. */
  tiles: Map<string, FollowedTile>;
  writes: ObjectWrite[];
}

/** The shards as a proxy's objects see them: which serves a tile, and what is to be sent to each. */
export class Sources {
  readonly regions: Regions;
  readonly #unsent = new Map<string, Unsent>();
  #regionsChanged = false;

  constructor(tiling: Tiling) {
    this.regions = new Regions(tiling);
  }

  link(shard: string): void {
    this.#unsent.set(shard, { tiles: new Map(), writes: [] });
    this.setSite(shard, NO_SITE);
  }

  unlink(shard: string, tiles: Iterable<FollowedTile>): void {
    this.#unsent.delete(shard);
    this.regions.delete(shard);
    this.#regionsChanged = true;
    // If it comes back, it has forgotten them.
    for (const tile of tiles) {
      if (tile.server === shard) tile.server = undefined;
      if (tile.standby === shard) tile.standby = undefined;
    }
  }

  setSite(shard: string, site: Site): void {
    this.regions.set(shard, site);
    this.#regionsChanged = true;
  }

  assign(tile: FollowedTile): void {
    this.#give(tile, ...this.regions.ofTile(tile.name));
  }

  release(tile: FollowedTile): void {
    this.#give(tile, undefined, undefined);
  }

  reassign(tiles: Iterable<FollowedTile>): void {
    if (this.#regionsChanged) for (const tile of tiles) this.assign(tile);
    this.#regionsChanged = false;
  }

  write(shard: string, write: ObjectWrite): void {
    this.#unsent.get(shard)?.writes.push(write);
  }

  send(toShard: (shard: string, request: ObjectRequest) => void): void {
    for (const [shard, { tiles, writes }] of this.#unsent) {
      if (tiles.size + writes.length === 0) continue;
      const request: ObjectRequest = { released: [], standby: [], followed: [], writes: writes.splice(0) };
      for (const { name, server, standby, revisions } of tiles.values()) {
        if (server === shard) request.followed.push({ tile: name, revisions: [...revisions] });
        else (standby === shard ? request.standby : request.released).push(name);
      }
      tiles.clear();
      toShard(shard, request);
    }
  }

  #give(tile: FollowedTile, server: string | undefined, standby: string | undefined): void {
    const concerned = [
      ...(server === tile.server ? [] : [server, tile.server]),
      ...(standby === tile.standby ? [] : [standby, tile.standby]),
    ];
    [tile.server, tile.standby] = [server, standby];
    for (const shard of concerned) if (shard) this.#unsent.get(shard)?.tiles.set(tile.name, tile);
  }
}
