import type { Feature } from '../feature.ts';
import type { StoreKind } from '../stores.ts';
import { addObjectRoutes } from './api/object-routes.ts';
import { ObjectApi } from './api/objects.ts';
import { addObjectCommands } from './commands/object-commands.ts';
import { ProxyObjects } from './proxy/proxy-objects.ts';
import { OBJECT_SETTINGS } from './settings.ts';
import { ShardObjects } from './shard/shard-objects.ts';
import { MemoryObjectStore } from './store/memory-object-store.ts';
import type { ObjectStore } from './store/object-store.ts';
import { CLUSTER_PARTITIONS } from './store/partition.ts';
import { RedisObjectStore } from './store/redis-object-store.ts';

export const OBJECT_STORE: StoreKind<ObjectStore> = {
  lasting: true,
  inMemory: ({ geometry, redisCluster }, clock) =>
    new MemoryObjectStore(clock, geometry, redisCluster ? CLUSTER_PARTITIONS : 1),
  // An allocator learns the geometry from the shards.
  inRedis: (access, { geometry }, role) =>
    new RedisObjectStore({ ...access, geometry: role === 'allocator' ? undefined : geometry }),
};

/** Shared things that last, with versioned writes. */
export const OBJECTS: Feature = {
  name: 'objects',
  settings: OBJECT_SETTINGS,
  shard: (core, host) => new ShardObjects(core, host, host.stores.get(OBJECT_STORE)),
  proxy: (core) => new ProxyObjects(core),
  api(allocator, stores) {
    const objects = new ObjectApi(allocator.shards, stores.get(OBJECT_STORE));
    return {
      addRoutes: (scope) => addObjectRoutes(scope, allocator, objects),
      forgetSpace: (name) => objects.deleteAll(name),
    };
  },
  addCommands: addObjectCommands,
  banner: ({ redis }) => ({
    note: redis
      ? 'Objects are stored in Redis.'
      : 'Objects are kept in memory, and end with this process. Give --redis to keep them.',
  }),
};
