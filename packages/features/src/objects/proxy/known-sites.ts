import type { PeerSite, Site } from '../messages.pb.ts';
import { NO_SITE, Regions } from '../regions.ts';
import type { Tiling } from '../tiling.ts';

/** The shards' regions as a proxy knows them. A linked shard names its own site, and one shard passes on all others. */
export class KnownSites {
  readonly regions: Regions;
  /** Whose regions have changed since this was cleared: those in `default`, or those in all spaces. */
  changed: 'default' | 'all' | undefined;
  /** Of the shards that can be used. */
  readonly #current = new Map<string, Site>();
  readonly #own = new Map<string, Site>();
  readonly #passedOn = new Map<string, Site>();

  constructor(tiling: Tiling) {
    this.regions = new Regions(tiling);
  }

  setShards(shards: string[]): void {
    this.changed = 'all';
    for (const shard of this.#current.keys()) this.regions.delete(shard);
    this.#current.clear();
    for (const shard of shards) this.#use(shard, this.#siteOf(shard));
  }

  hearOwn(shard: string, site: Site): void {
    this.#own.set(shard, site);
    this.#update(shard);
  }

  /** With `all`, they replace what was passed on before. */
  hearOthers(sites: PeerSite[], all: boolean): void {
    if (all) this.#passedOn.clear();
    for (const { shard, site } of sites) {
      if (site) this.#passedOn.set(shard, site);
      else this.#passedOn.delete(shard);
    }
    for (const shard of all ? this.#current.keys() : sites.map(({ shard }) => shard)) this.#update(shard);
  }

  unlink(shard: string): void {
    this.#own.delete(shard);
    this.#update(shard);
  }

  #siteOf(shard: string): Site {
    return this.#own.get(shard) ?? this.#passedOn.get(shard) ?? NO_SITE;
  }

  #update(shard: string): void {
    const [old, site] = [this.#current.get(shard), this.#siteOf(shard)];
    if (!old || old === site) return;
    this.changed = old.leaving === site.leaving ? (this.changed ?? 'default') : 'all';
    this.#use(shard, site);
  }

  #use(shard: string, site: Site): void {
    this.#current.set(shard, site);
    this.regions.set(shard, site);
  }
}
