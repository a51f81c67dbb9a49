import { geometryOf, type ShardCaller } from '@kiwano/allocator-core';
import { shapeOf } from '@kiwano/geometry';
import { fromSteps, type Point, type Position, publicPosition, toSteps } from '@kiwano/protocol';
import { type Attributes, filterBetween, type HostAttributes } from '@kiwano/rpc/messages';
import type { FoundAvatar, Surroundings } from '../messages.pb.ts';
import { type Located, locate, locateOrRefuse } from './locate.ts';
import type { AvatarReport, Explanation, SeenReason } from './schemas.ts';

const decoder = new TextDecoder();
const ifSet = (value: number): number | undefined => (Number.isNaN(value) ? undefined : value);
const links = (count: number): string => (count === 1 ? '1 link' : `${count} links`);

export async function describeAvatar(shards: ShardCaller, id: string): Promise<AvatarReport> {
  const { record, shard, surroundings } = await locateOrRefuse(shards, { id, withView: true }, shards.patience());
  const positionOf = ({ x, y }: Point): Position =>
    publicPosition({ x: fromSteps(x), y: fromSteps(y) }, geometryOf(shard));
  return {
    id,
    space: record.space,
    ...positionOf(record),
    z: ifSet(record.z),
    heading: ifSet(record.heading),
    state: JSON.parse(decoder.decode(record.state) || 'null'),
    shard: shard.id,
    proxy: record.proxy,
    view: (surroundings as Surroundings).view.map((seen) => ({
      id: seen.id,
      ...positionOf(seen),
      lingering: seen.lingering,
      hops: seen.hops || null,
      via: seen.via || null,
      reason: seen.reason as SeenReason,
    })),
  };
}

export async function explain(shards: ShardCaller, viewerId: string, targetId: string): Promise<Explanation> {
  for (
    const patience = shards.patience();
    ;
    await patience.wait("the viewer's shard has not caught up with the target")
  ) {
    const [viewer, target] = await Promise.all([
      locate(shards, { id: viewerId, withView: true, target: targetId }, patience),
      // Its view is of no use, but shows that it has been triangulated.
      locate(shards, { id: targetId, withView: true }, patience),
    ]);
    if (!viewer || !target) return offline([viewer ? [] : viewerId, target ? [] : targetId].flat());
    const explanation = judge(viewer, target);
    if (explanation) return explanation;
  }
}

function offline(ids: string[]): Explanation {
  const message = `${ids.map((id) => JSON.stringify(id)).join(' and ')} ${ids.length > 1 ? 'are' : 'is'} not online`;
  return { sees: false, reason: 'offline', message, distance: null, hops: null, path: null, offline: ids };
}

function filtersOf({ id, attributes, hostAttributes }: FoundAvatar): { id: string } & Attributes & HostAttributes {
  return { id, ...JSON.parse(attributes ?? '{}'), ...JSON.parse(hostAttributes ?? '{}') };
}

/** Undefined if the target has come into range, or become a performer, since the last tick. */
function judge({ record: from, surroundings, shard }: Located, { record: to }: Located): Explanation | undefined {
  const { k, range, view, path, cutPath, cuts } = surroundings as Surroundings;
  const filter = filterBetween(filtersOf(from), filtersOf(to));
  const steps = Math.sqrt(shapeOf(geometryOf(shard)).squaredDistance(from.x, from.y, to.x, to.y));
  const distance = fromSteps(Math.round(steps));
  const hops = path.length > 0 ? path.length - 1 : null;
  const seen = view.find(({ id }) => id === to.id);
  const because = (reason: Explanation['reason'], message: string): Explanation => ({
    sees: seen !== undefined,
    reason,
    message,
    distance,
    hops,
    path: hops === null ? null : path,
  });
  const apart = `they are ${hops === null ? `more than ${links(k + 1)}` : links(hops)} apart, and k is ${k}`;

  if (from.space !== to.space)
    return seen ? undefined : { ...because('other_space', 'they are in different spaces'), distance: null };
  if (filter === 'blocked') return seen ? undefined : because('blocked', 'one of them has blocked the other');
  if (filter) return seen ? undefined : because('hidden', "the viewer is in none of the target's visibleTo groups");
  if (seen?.reason === 'pinned') return because('pinned', 'the viewer has pinned the target');
  if (seen?.reason === 'near') return because('near', `one is among the other's nearest, though ${apart}`);
  if (seen?.lingering) return because('lingering', 'they were neighbors a moment ago, so the target still lingers');
  if (to.unlinked) return seen && because('featured', 'the target is a performer, whom everybody sees');
  if (seen && from.unlinked) return because('featured', 'the viewer is a performer, and the target is near it');
  if (seen) return because('neighbor', apart);
  if (range !== undefined && steps > toSteps(range))
    return because('out_of_range', `they are ${distance} apart, and the range is ${range}`);
  if (hops !== null && hops <= k) return undefined;
  if (cuts.length === 0) return because('too_many_links', apart);
  return {
    ...because('edge_cut', `${apart}; a shorter way has an edge that the 16-edge rule cut`),
    cutEdges: cuts.map((place) => ({ from: cutPath[place], to: cutPath[place + 1] })),
  };
}
