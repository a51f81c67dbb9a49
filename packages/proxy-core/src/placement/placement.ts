import { type Geometry, leastBy, shapeOf } from '@kiwano/geometry';
import { byId } from '@kiwano/registry/pure';
import { OVERWORKED_BUSY } from '@kiwano/rpc/messages';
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
    // Active shards first, then idle ones, and a draining one only if nothing else is left.
    return status.leaving ? 2e30 : status.hosted === 0 ? 1e30 : shape.squaredDistance(x, y, status.x, status.y);
  });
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
