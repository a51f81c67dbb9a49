import { hashOfName, type Vector } from '@kiwano/geometry';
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

/** A shard's points on the ring of the other spaces. More would even out the shares, and give a proxy more links. */
const RING_POINTS = 16;

/** Ordered as proxies are given small spaces, so that a proxy's spaces have few shards between them. */
function placeOnRing(point: Readonly<Vector>, prefix: string): number {
  const cell = point.map((along) => Math.round(along / CELL_SIDE));
  return cell.some(Boolean) ? hashOf(prefix + cell.join()) : hashOfName(JSON.parse(prefix));
}

function wayToNext(place: number, ring: readonly number[]): number {
  let least = Infinity;
  for (const point of ring) least = Math.min(least, (point - place) >>> 0);
  return least;
}

type Holders = [owner: string | undefined, heir: string | undefined];

/** Of a shard that has not named its own. */
export const NO_SITE: Site = { active: false, leaving: false, x: 0, y: 0 };

/**
 * Which shard answers for which ground. In `default` that is the Voronoi diagram of the shards' sites. Sites say nothing
 * of other spaces, so their cells go to the shards that are not draining, by consistent hashing. All who have heard the
 * same sites agree on both.
 */
export class Regions {
  readonly #tiling: Tiling;
  readonly #sites = new Map<string, { point: Vector; handicap: number; ring: number[] }>();

  constructor(tiling: Tiling) {
    this.#tiling = tiling;
  }

  set(shard: string, { active, leaving, x, y }: Site): void {
    const hash = hashOf(shard);
    this.#sites.set(shard, {
      point: this.#tiling.pointOf(x, y),
      handicap: leaving ? LEAVING : active ? 0 : IDLE,
      ring: Array.from({ length: RING_POINTS }, (_, index) => mix(hash + index)),
    });
  }

  delete(shard: string): void {
    this.#sites.delete(shard);
  }

  has(shard: string): boolean {
    return this.#sites.has(shard);
  }

  isActive(shard: string): boolean {
    return this.#sites.get(shard)?.handicap === 0;
  }

  /** The shard whose region holds a point, and the one whose region would without it. */
  at(point: Readonly<Vector>, prefix: string): Holders {
    const place = prefix === '' ? undefined : placeOnRing(point, prefix);
    let owner: string | undefined;
    let heir: string | undefined;
    let least = Infinity;
    let next = Infinity;
    for (const [shard, site] of this.#sites) {
      const score =
        place === undefined
          ? site.handicap || squaredGap(point, site.point)
          : wayToNext(place, site.ring) + (site.handicap === LEAVING ? 2 ** 32 : 0);
      if (score < least || (score === least && shard < (owner as string)))
        [owner, least, heir, next] = [shard, score, owner, least];
      else if (score < next || (score === next && shard < (heir as string))) [heir, next] = [shard, score];
    }
    return [owner, heir];
  }

  ofTile(tile: string): Holders {
    return this.at(this.#tiling.centerOf(tile), prefixIn(tile));
  }

  /** The shards other than `self` that are nearest to a site. Active ones come first. */
  nearest({ x, y }: Site, count: number, self: string): string[] {
    const from = this.#tiling.pointOf(x, y);
    return [...this.#sites]
      .flatMap(([shard, { point, handicap }]) =>
        shard === self ? [] : { shard, gap: handicap || squaredGap(from, point) },
      )
      .sort((a, b) => a.gap - b.gap)
      .slice(0, count)
      .map(({ shard }) => shard);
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
