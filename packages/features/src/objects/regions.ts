import type { Vector } from '@kiwano/geometry';
import { hashOf, mix } from './hash.ts';
import type { Site } from './messages.pb.ts';
import { prefixIn } from './names.ts';
import { squaredGap, type Tiling } from './tiling.ts';

/** A site waits this long before it follows its barycenter, and a coordinator before it lets go of an object that has left. */
export const HANDOVER_DELAY_MS = 1000;

/** Past every squared distance: an idle shard comes after the active ones, and a draining one last. */
const IDLE = 1e30;
const LEAVING = 2e30;

/** In steps. A room or a dungeon fits in one cell, and a large space has many. */
const CELL_SIDE = 100_000;

type Holders = [owner: string | undefined, heir: string | undefined];

/** Of a shard that has not named its own. */
export const NO_SITE: Site = { active: false, leaving: false, x: 0, y: 0 };

/**
 * Which shard answers for which ground. In `default` that is the Voronoi diagram of the shards' sites. Sites say nothing
 * of other spaces, so their cells go to the shards that are not draining, by rendezvous hashing. All who have heard the
 * same sites agree on both.
 */
export class Regions {
  readonly #tiling: Tiling;
  readonly #sites = new Map<string, { point: Vector; handicap: number; hash: number }>();

  constructor(tiling: Tiling) {
    this.#tiling = tiling;
  }

  set(shard: string, { active, leaving, x, y }: Site): void {
    this.#sites.set(shard, {
      point: this.#tiling.pointOf(x, y),
      handicap: leaving ? LEAVING : active ? 0 : IDLE,
      hash: hashOf(shard),
    });
  }

  delete(shard: string): void {
    this.#sites.delete(shard);
  }

  isActive(shard: string): boolean {
    return this.#sites.get(shard)?.handicap === 0;
  }

  /** The shard whose region holds a point, and the one whose region would without it. */
  at(point: Readonly<Vector>, prefix: string): Holders {
    const cell =
      prefix === '' ? undefined : hashOf(prefix + point.map((along) => Math.round(along / CELL_SIDE)).join());
    let owner: string | undefined;
    let heir: string | undefined;
    let least = Infinity;
    let next = Infinity;
    for (const [shard, site] of this.#sites) {
      const score =
        cell === undefined
          ? site.handicap || squaredGap(point, site.point)
          : mix(cell ^ site.hash) + (site.handicap === LEAVING ? 2 ** 32 : 0);
      if (score < least || (score === least && shard < (owner as string)))
        [owner, least, heir, next] = [shard, score, owner, least];
      else if (score < next || (score === next && shard < (heir as string))) [heir, next] = [shard, score];
    }
    return [owner, heir];
  }

  ofTile(tile: string): Holders {
    return this.at(this.#tiling.centerOf(tile), prefixIn(tile));
  }

  /** From a shard's site to the nearest other of an active shard. */
  spacingAt(shard: string): number {
    const own = this.#sites.get(shard);
    let least = Infinity;
    for (const site of this.#sites.values())
      if (own && site !== own && site.handicap === 0) least = Math.min(least, squaredGap(own.point, site.point));
    return Math.sqrt(least);
  }
}
