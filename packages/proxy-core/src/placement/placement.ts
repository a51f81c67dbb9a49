import { type Geometry, leastBy, memberFor, shapeOf } from '@kiwano/geometry';
import { byId } from '@kiwano/registry/pure';
import { hostedInDefault, OVERWORKED_BUSY, type ShardStatus } from '@kiwano/rpc/messages';
import type { ShardLink } from '../session/shard-links.ts';

/** Late ticks for less than this are a hiccup, or a split that is still to come. */
const OVERLOADED_AFTER_MS = 5000;

/** The shard for a point in steps, by the barycenters last seen: what the dispatcher would say. */
export function nearestShard(
  links: Iterable<ShardLink>,
  x: number,
  y: number,
  geometry?: Geometry,
): ShardLink | undefined {
  const shape = shapeOf(geometry);
  // In order of id, so that all proxies break a tie alike.
  return leastBy([...links].sort(byId), ({ status }) => {
    if (!status) return Infinity;
    return hostedInDefault(status) > 0 && !status.leaving
      ? shape.squaredDistance(x, y, status.x, status.y)
      : 1e30 * rankOf(status);
  });
}

/** Active shards first, then idle ones, and a draining one only if nothing else is left. */
const rankOf = ({ leaving, hosted }: ShardStatus): number => (leaving ? 3 : hosted === 0 ? 2 : 1);

/** All proxies send a space's avatars to the same shard, which passes them on if the space lives elsewhere. */
export function shardForSpace(links: Iterable<ShardLink>, space: string): ShardLink | undefined {
  const ranked = [...links].flatMap((link) => (link.status ? { link, rank: rankOf(link.status) } : []));
  const best = Math.min(...ranked.map(({ rank }) => rank));
  const candidates = ranked.flatMap(({ link, rank }) => (rank === best ? link : []));
  // An empty world begins on one shard.
  return best === 1 ? memberFor(space, candidates) : candidates.sort(byId)[0];
}

/** Why the fleet cannot take one more avatar at a point, if it cannot. `unreported` are admitted, but in no status yet. */
export function overloadReason(
  links: ShardLink[],
  point: { x: number; y: number },
  unreported: number,
  maxHosted: number = Infinity,
  geometry?: Geometry,
): string | undefined {
  const staying = links.flatMap(({ status }) => (status && !status.leaving ? [status] : []));
  if (staying.length === 0) return 'no shard is available';
  const room = staying.reduce((sum, { hosted }) => sum + Math.max(0, maxHosted - hosted), 0);
  if (room <= unreported) return 'every shard is full';
  const { lateForMs = 0, busy = 0 } = nearestShard(links, point.x, point.y, geometry)?.status ?? {};
  const overworked = lateForMs >= OVERLOADED_AFTER_MS && busy >= OVERWORKED_BUSY;
  if (overworked && staying.every(({ hosted }) => hosted > 0)) return 'the shards cannot keep up';
  return undefined;
}
