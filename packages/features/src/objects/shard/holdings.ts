import type { ObjectChange, ObjectRequest } from '../messages.pb.ts';
import { depthOf, isMarker } from '../names.ts';
import { EXCHANGE_LIMITS, type ExchangeReply } from '../store/exchange.ts';
import { type HeldNews, HeldTile } from './held-tile.ts';

/** A change that is known to exist is most likely on its way from its coordinator. */
const GAP_PATIENCE_MS = 200;

/** Long enough for a proxy whose link broke to come back to a warm copy. */
const KEEP_UNUSED_MS = 5000;

/** One partition's part of the tiles that a shard holds because proxies asked for them. */
export class Holdings {
  readonly #partition: number;
  readonly #tiles = new Map<string, HeldTile>();
  /** Tiles that are behind, and tiles that nobody asks for, and since when. */
  readonly #behindSinceMs = new Map<HeldTile, number>();
  readonly #unusedSinceMs = new Map<HeldTile, number>();
  readonly #toLoad = new Set<string>();
  readonly #untold = new Set<HeldTile>();
  readonly #depths = new Set<number>();
  #floor = 0;
  #last = 0;

  constructor(partition: number) {
    this.#partition = partition;
  }

  get tiles(): ReadonlyMap<string, HeldTile> {
    return this.#tiles;
  }

  get needsLoad(): boolean {
    return this.#toLoad.size > 0;
  }

  nextLoads(): string[] {
    const names: string[] = [];
    for (const name of this.#toLoad) if (names.push(name) === EXCHANGE_LIMITS.tiles) break;
    return names;
  }

  request(proxy: string, { released, standby, followed }: ObjectRequest, nowMs: number): void {
    for (const name of released) this.#release(this.#tiles.get(name), proxy, nowMs);
    for (const name of standby) this.#hold(name, proxy).standbys.add(proxy);
    for (const { tile: name, revisions } of followed) {
      const revision = revisions[this.#partition] ?? 0;
      const tile = this.#hold(name, proxy);
      tile.followers.set(proxy, revision);
      this.#expect(tile, revision, nowMs);
      this.#untold.add(tile);
    }
  }

  forget(proxy: string, nowMs: number): void {
    for (const tile of this.#tiles.values()) this.#release(tile, proxy, nowMs);
  }

  apply(change: ObjectChange, nowMs: number): void {
    for (const { tile: name, revision } of change.previous) {
      const tile = this.#tiles.get(name);
      if (!tile) continue;
      tile.take(change, revision);
      this.#expect(tile, 0, nowMs);
      this.#untold.add(tile);
    }
  }

  read({ tiles, touched, last, floor, depth }: ExchangeReply, nowMs: number): void {
    for (const contents of tiles) {
      this.#toLoad.delete(contents.tile);
      const tile = this.#tiles.get(contents.tile);
      if (!tile) continue;
      tile.load(contents);
      this.#behindSinceMs.delete(tile);
      this.#expect(tile, 0, nowMs);
      this.#untold.add(tile);
    }
    for (const { tile, revision } of touched) this.#expect(this.#tiles.get(tile), revision, nowMs);
    const unlisted = last !== this.#last && [...this.#depths].some((held) => held !== depth);
    if (unlisted || floor !== this.#floor)
      // A store that has lost everything has no revision to name.
      for (const tile of this.#tiles.values())
        this.#expect(tile, last === 0 ? Infinity : depthOf(tile.name) === depth ? floor : last, nowMs);
    [this.#floor, this.#last] = [floor, last];
  }

  /** Without the store, a tile that is let go of could not be had again. */
  tend(nowMs: number, storeAnswers: boolean): void {
    for (const [tile, sinceMs] of this.#behindSinceMs)
      if (nowMs - sinceMs >= GAP_PATIENCE_MS) this.#toLoad.add(tile.name);
    for (const [tile, sinceMs] of this.#unusedSinceMs) {
      if (!storeAnswers || nowMs - sinceMs < KEEP_UNUSED_MS) break;
      this.#tiles.delete(tile.name);
      this.#toLoad.delete(tile.name);
      this.#behindSinceMs.delete(tile);
      this.#unusedSinceMs.delete(tile);
    }
  }

  tell(send: (proxy: string, news: HeldNews) => void): void {
    for (const tile of this.#untold) tile.tell(send);
    this.#untold.clear();
  }

  #hold(name: string, proxy: string): HeldTile {
    let tile = this.#tiles.get(name);
    if (!tile) {
      tile = new HeldTile(name);
      this.#tiles.set(name, tile);
      this.#toLoad.add(name);
      if (!isMarker(name)) this.#depths.add(depthOf(name));
    }
    tile.followers.delete(proxy);
    tile.standbys.delete(proxy);
    this.#unusedSinceMs.delete(tile);
    return tile;
  }

  #release(tile: HeldTile | undefined, proxy: string, nowMs: number): void {
    const wasUsed = tile && (tile.followers.delete(proxy) || tile.standbys.delete(proxy));
    if (wasUsed && !tile.used) this.#unusedSinceMs.set(tile, nowMs);
  }

  #expect(tile: HeldTile | undefined, revision: number, nowMs: number): void {
    if (!tile) return;
    tile.wanted = Math.max(tile.wanted, revision);
    if (tile.wanted <= tile.revision) this.#behindSinceMs.delete(tile);
    else if (!this.#behindSinceMs.has(tile)) this.#behindSinceMs.set(tile, nowMs);
  }
}
