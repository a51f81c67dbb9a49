import { type Geometry, spaceOf } from '@kiwano/geometry';
import { OVERWORKED_BUSY } from '@kiwano/rpc/messages';
import type { ShardLink } from './shard-link.ts';

/** Late ticks for less than this are a hiccup, or a split that is still to come. */
const OVERLOADED_AFTER_MS = 5000;

/** The shard for a point in steps, by the barycenters last seen: what the dispatcher would say. */
export function nearestShard(
  links: Iterable<ShardLink>,
  x: number,
  y: number,
  geometry?: Geometry,
): ShardLink | undefined {
  const space = spaceOf(geometry);
  let best: ShardLink | undefined;
  let least = Infinity;
  for (const link of links) {
    if (!link.status) continue;
    const { hosted, leaving, x: centerX, y: centerY } = link.status;
    // Active shards first, then idle ones, and a draining one only if nothing else is left.
    const score = leaving ? 2e30 : hosted === 0 ? 1e30 : space.squaredDistance(x, y, centerX, centerY);
    if (score < least || (score === least && best && link.id < best.id)) [best, least] = [link, score];
  }
  return best;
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
