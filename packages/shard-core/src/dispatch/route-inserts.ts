import { type Geometry, leastBy, shapeOf } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import type { ShardListing } from './shard-listing.ts';

/** On the square of the distance. A shard that is named wrongly passes the avatar on, which costs less than a new link. */
const LINKED_WEIGHT = 1 / 4;

/** For each x and y, the active shard with the nearest barycenter. In an empty world, always the same idle one. */
export function routeInserts(
  shards: readonly ShardListing[],
  coordinates: number[],
  geometry?: Geometry,
  linked: readonly string[] = [],
): string[] {
  const shape = shapeOf(geometry);
  const zones = shards.flatMap(({ id, status, barycenter }) =>
    status === 'active' && barycenter
      ? [{ id, x: toSteps(barycenter.x), y: toSteps(barycenter.y), weight: linked.includes(id) ? LINKED_WEIGHT : 1 }]
      : [],
  );
  // A shard that has only just got its first avatar has no barycenter yet.
  const first = (shards.find(({ status }) => status === 'active') ?? shards.find(({ status }) => status === 'idle'))
    ?.id;
  return Array.from({ length: coordinates.length >> 1 }, (_, index) => {
    const [x, y] = [toSteps(coordinates[2 * index]), toSteps(coordinates[2 * index + 1])];
    return leastBy(zones, (zone) => zone.weight * shape.squaredDistance(x, y, zone.x, zone.y))?.id ?? first ?? '';
  });
}
