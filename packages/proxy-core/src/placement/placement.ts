import { type Geometry, hashOfName, leastBy, shapeOf } from '@kiwano/geometry';
import { byId } from '@kiwano/registry/pure';
import { hostedInDefault, OVERWORKED_BUSY } from '@kiwano/rpc/messages';
import type { UsableShard } from '../session/shard-links.ts';

/** Late ticks for less than this are a hiccup, or a split that is still to come. */
const OVERLOADED_AFTER_MS = 5000;

/** Fewer avatars than this fill no tick. Such a shard is late for want of a processor, and refusing joins would not help. */
const FEW_AVATARS = 500;

const ACTIVE = 1;
const RANKS = { active: ACTIVE, idle: 2, draining: 3 };

/** Active shards first, then idle ones, and a draining one only if nothing else is left. */
function rankOf({ status, listed }: UsableShard): number {
  if (!status) return listed ? RANKS[listed] : Infinity;
  return RANKS[status.leaving ? 'draining' : status.hosted === 0 ? 'idle' : 'active'];
}

export const isStaying = (shard: UsableShard): boolean => rankOf(shard) < RANKS.draining;

/** The shard for a point in steps, by the barycenters of those that are linked. It passes on what is not its own. */
export function nearestShard<Shard extends UsableShard>(
  shards: Iterable<Shard>,
  x: number,
  y: number,
  geometry?: Geometry,
): Shard | undefined {
  const shape = shapeOf(geometry);
  // In order of id, so that all proxies break a tie alike.
  return leastBy([...shards].sort(byId), (shard) => {
    const { status } = shard;
    return status && hostedInDefault(status) > 0 && !status.leaving
      ? shape.squaredDistance(x, y, status.x, status.y)
      : 1e30 * rankOf(shard);
  });
}

/**
 * All proxies send a space's avatars to the same shard, which passes them on if the space lives elsewhere. Each shard
 * gets one run of the hashes, as each proxy does. `shards` are in order of id.
 */
export function shardForSpace(shards: UsableShard[], space: string): UsableShard | undefined {
  const active = shards.filter((shard) => rankOf(shard) === ACTIVE);
  // An empty world begins on one shard.
  return active[Math.floor((hashOfName(space) / 2 ** 32) * active.length)] ?? leastBy(shards, rankOf);
}

/** The avatars that the linked shards can still take. */
export function knownRoom(shards: UsableShard[], maxHosted: number): number {
  return shards.reduce(
    (sum, { status }) => sum + (status?.leaving === false ? Math.max(0, maxHosted - status.hosted) : 0),
    0,
  );
}

function isOverworked(shard: UsableShard | undefined): boolean {
  const status = shard?.status;
  return (
    !!status &&
    status.lateForMs >= OVERLOADED_AFTER_MS &&
    status.busy >= OVERWORKED_BUSY &&
    status.hosted >= FEW_AVATARS
  );
}

/** Why the fleet cannot take one more avatar at a point, if it cannot. `unreported` are admitted, but in no status yet. */
export function overloadReason(
  shards: UsableShard[],
  point: { x: number; y: number },
  unreported: number,
  maxHosted: number = Infinity,
  geometry?: Geometry,
): string | undefined {
  const staying = shards.filter(isStaying);
  if (staying.length === 0) return 'no shard is available';
  if (staying.every(({ status }) => status) && knownRoom(staying, maxHosted) <= unreported)
    return 'every shard is full';
  // The nearest takes a search, which a fleet that keeps up is spared.
  if (!shards.some(isOverworked) || !staying.every((shard) => rankOf(shard) === ACTIVE)) return undefined;
  return isOverworked(nearestShard(shards, point.x, point.y, geometry)) ? 'the shards cannot keep up' : undefined;
}
