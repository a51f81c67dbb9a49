import type { ShardListing } from './shard-listing.ts';

/** For each x and y, the active shard with the nearest barycenter. In an empty world, always the same idle one. */
export function routeInserts(shards: readonly ShardListing[], coordinates: number[]): string[] {
  const zones = shards.flatMap(({ id, status, barycenter }) =>
    status === 'active' && barycenter ? [{ id, ...barycenter }] : [],
  );
  // A shard that has only just got its first avatar has no barycenter yet.
  const first = (shards.find(({ status }) => status === 'active') ?? shards.find(({ status }) => status === 'idle'))
    ?.id;
  return Array.from({ length: coordinates.length >> 1 }, (_, index) => {
    let [nearest, least] = [first ?? '', Infinity];
    for (const { id, x, y } of zones) {
      const distance = (coordinates[2 * index] - x) ** 2 + (coordinates[2 * index + 1] - y) ** 2;
      if (distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  });
}
