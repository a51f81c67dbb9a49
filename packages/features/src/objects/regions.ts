import type { Vector } from '@kiwano/geometry';
import type { Site } from './messages.pb.ts';
import { squaredGap, type Tiling } from './tiling.ts';

/** A site waits this long before it follows its barycenter, and a coordinator before it lets go of an object that has left. */
export const HANDOVER_DELAY_MS = 1000;

/** Past every squared distance: an idle shard comes after the active ones, and a draining one last. */
const IDLE = 1e30;
const LEAVING = 2e30;

/** Of a shard that has not named its own. */
export const NO_SITE: Site = { active: false, leaving: false, x: 0, y: 0 };

/** The Voronoi diagram of the shards' sites. All who have heard the same sites agree on it. */
export class Regions {
  readonly #tiling: Tiling;
  readonly #sites = new Map<string, { point: Vector; handicap: number }>();

  constructor(tiling: Tiling) {
    this.#tiling = tiling;
  }

  set(shard: string, { active, leaving, x, y }: Site): void {
    this.#sites.set(shard, { point: this.#tiling.pointOf(x, y), handicap: leaving ? LEAVING : active ? 0 : IDLE });
  }

  delete(shard: string): void {
    this.#sites.delete(shard);
  }

  isActive(shard: string): boolean {
    return this.#sites.get(shard)?.handicap === 0;
  }

  /** The shard whose region holds a point, and the one whose region would without it. */
  at(point: Readonly<Vector>): [owner: string | undefined, heir: string | undefined] {
    let owner: string | undefined;
    let heir: string | undefined;
    let least = Infinity;
    let next = Infinity;
    for (const [shard, site] of this.#sites) {
      const score = site.handicap || squaredGap(point, site.point);
      if (score < least || (score === least && shard < (owner as string)))
        [owner, least, heir, next] = [shard, score, owner, least];
      else if (score < next || (score === next && shard < (heir as string))) [heir, next] = [shard, score];
    }
    return [owner, heir];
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
