import type { Feature } from '../feature.ts';
import type { StoreKind } from '../stores.ts';
import { SpaceDirectory } from './api/space-directory.ts';
import { addSpaceRoutes } from './api/space-routes.ts';
import { ProxySpaces } from './proxy/proxy-spaces.ts';
import { SPACE_SETTINGS } from './settings.ts';
import { countSpaces } from './shard/count-spaces.ts';
import { MemorySpaceStore } from './store/memory-space-store.ts';
import { RedisSpaceStore } from './store/redis-space-store.ts';
import type { SpaceStore } from './store/space-store.ts';

export const SPACE_STORE: StoreKind<SpaceStore> = {
  lasting: true,
  inMemory: (_settings, clock) => new MemorySpaceStore(clock),
  inRedis: (access) => new RedisSpaceStore(access),
};

/** The settings, limits and routes of spaces. The core keeps their avatars apart. */
export const SPACES: Feature = {
  name: 'spaces',
  settings: SPACE_SETTINGS,
  shard: (core, { meter }) => countSpaces(core, meter),
  proxy: (core, stores) => new ProxySpaces(core, stores.get(SPACE_STORE)),
  api(allocator, stores) {
    const directory = new SpaceDirectory(allocator, stores.get(SPACE_STORE));
    return { addRoutes: (scope) => addSpaceRoutes(scope, directory) };
  },
};
