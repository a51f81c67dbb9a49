import type { Feature } from '../feature.ts';
import type { StoreKind } from '../stores.ts';
import { EventReader } from './api/event-reader.ts';
import { addEventRoutes } from './api/event-routes.ts';
import { EventCounts } from './proxy/event-counts.ts';
import { ProxyEvents } from './proxy/proxy-events.ts';
import { EVENT_SETTINGS } from './settings.ts';
import type { EventStore } from './store/event-store.ts';
import { MemoryEventStore } from './store/memory-event-store.ts';
import { RedisEventStore } from './store/redis-event-store.ts';

export const EVENT_STORE: StoreKind<EventStore> = {
  lasting: false,
  inMemory: (_settings, clock) => new MemoryEventStore(clock),
  inRedis: (access) => new RedisEventStore(access),
};

/** A stream of what happens in each visit, for the game's backend. */
export const EVENTS: Feature = {
  name: 'events',
  settings: EVENT_SETTINGS,
  proxy(core, stores) {
    const counts = new EventCounts(core);
    return core.settings.events ? new ProxyEvents(core, stores.get(EVENT_STORE), counts) : {};
  },
  api({ settings, registry }, stores) {
    const reader = settings.events
      ? new EventReader(stores.get(EVENT_STORE), registry.clock, settings.redisCluster)
      : undefined;
    return { addRoutes: (scope) => addEventRoutes(scope, reader) };
  },
};
