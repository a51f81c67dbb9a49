import type { ObjectNews, ObjectRequest, ObjectWrite } from '../messages.pb.ts';
import { prefixIn } from '../names.ts';
import type { Regions } from '../regions.ts';
import type { Tiling } from '../tiling.ts';
import type { FollowedTile } from './copy.ts';
import { KnownSites } from './known-sites.ts';

/** A proxy's shards. Sending to one opens a link to it. */
export interface Shards {
  /** Grows whenever `usable` names others. */
  readonly version: number;
  usable(): { id: string }[];
  isLinked(id: string): boolean;
  /** The one whose link always lasts. */
  home(): string | undefined;
  send(id: string, request: ObjectRequest): void;
}

interface Unsent {
  /** Tiles whose part on this shard has changed. */
  tiles: Map<string, FollowedTile>;
  writes: ObjectWrite[];
  wantsSites?: boolean;
}

/** The shards as a proxy's objects see them: which serves a tile, and what is to be sent to each. */
export class Sources {
  readonly #shards: Shards;
  readonly #sites: KnownSites;
  readonly #unsent = new Map<string, Unsent>();
  #version = -1;
  /** The shard that passes on the sites of all others. */
  #guide: string | undefined;

  constructor(tiling: Tiling, shards: Shards) {
    this.#shards = shards;
    this.#sites = new KnownSites(tiling);
  }

  /** Of the shards that can be used now. */
  get regions(): Regions {
    if (this.#version !== this.#shards.version) {
      this.#version = this.#shards.version;
      this.#sites.setShards(this.#shards.usable().map(({ id }) => id));
    }
    return this.#sites.regions;
  }

  unlink(shard: string, tiles: Iterable<FollowedTile>): void {
    this.#unsent.delete(shard);
    this.#sites.unlink(shard);
    if (this.#guide === shard) this.#guide = undefined;
    // If it comes back, it has forgotten them.
    for (const tile of tiles) {
      if (tile.server === shard) tile.server = undefined;
      else if (tile.standby === shard) tile.standby = undefined;
      else continue;
      this.#sites.changed = 'all';
    }
  }

  readSites(from: string, { site, peerSites, allPeers }: ObjectNews): void {
    if (site) this.#sites.hearOwn(from, site);
    if (from === this.#guide) this.#sites.hearOthers(peerSites, allPeers);
  }

  assign(tile: FollowedTile): void {
    this.#give(tile, ...this.regions.ofTile(tile.name));
  }

  release(tile: FollowedTile): void {
    this.#give(tile, undefined, undefined);
  }

  /** Only in a world that has objects. */
  review(tiles: Iterable<FollowedTile>): void {
    const home = this.#shards.home();
    if (home !== undefined && home !== this.#guide) {
      if (this.#guide !== undefined) this.#unsentTo(this.#guide).wantsSites = false;
      this.#unsentTo(home).wantsSites = true;
      this.#guide = home;
    }
    const { regions } = this;
    const { changed } = this.#sites;
    if (!changed) return;
    this.#sites.changed = undefined;
    for (const tile of tiles)
      if (changed === 'all' || prefixIn(tile.name) === '') this.#give(tile, ...regions.ofTile(tile.name));
  }

  write(shard: string, write: ObjectWrite): void {
    this.#unsentTo(shard).writes.push(write);
  }

  send(): void {
    for (const [shard, { tiles, writes, wantsSites }] of this.#unsent) {
      this.#unsent.delete(shard);
      const request: ObjectRequest = { released: [], standby: [], followed: [], writes, wantsSites };
      for (const { name, server, standby, revisions } of tiles.values()) {
        if (server === shard) request.followed.push({ tile: name, revisions: [...revisions] });
        else (standby === shard ? request.standby : request.released).push(name);
      }
      // Without a link there is nothing to take back.
      const asks = request.followed.length + request.standby.length + writes.length > 0;
      if (asks || this.#shards.isLinked(shard)) this.#shards.send(shard, request);
    }
  }

  #unsentTo(shard: string): Unsent {
    const unsent = this.#unsent.get(shard) ?? { tiles: new Map(), writes: [] };
    this.#unsent.set(shard, unsent);
    return unsent;
  }

  #give(tile: FollowedTile, server: string | undefined, standby: string | undefined): void {
    const concerned = [
      ...(server === tile.server ? [] : [server, tile.server]),
      ...(standby === tile.standby ? [] : [standby, tile.standby]),
    ];
    [tile.server, tile.standby] = [server, standby];
    for (const shard of concerned) if (shard) this.#unsentTo(shard).tiles.set(tile.name, tile);
  }
}
