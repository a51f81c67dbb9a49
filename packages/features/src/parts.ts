import type { Allocator, ApiFeature } from '@kiwano/allocator-core';
import type { ProxyContext, ProxyFeatureFactory } from '@kiwano/proxy-core';
import { CORE_DECLARATIONS, SettingsCatalog } from '@kiwano/runtime/pure';
import type { ShardContext, ShardFeatureFactory } from '@kiwano/shard-core';
import type { FeatureRole, FleetContext, ShardHost } from './feature.ts';
import { FEATURES } from './list.ts';
import type { Stores } from './stores.ts';

export const FEATURE_ROLES: readonly FeatureRole[] = FEATURES.flatMap(({ roles = [] }) => roles);

/** The settings of the core and of every feature. */
export const SETTINGS: SettingsCatalog = new SettingsCatalog(
  Object.assign({}, CORE_DECLARATIONS, ...FEATURES.map(({ settings }) => settings)),
  FEATURE_ROLES,
);

export function shardFeatures(host: ShardHost): ShardFeatureFactory[] {
  return FEATURES.flatMap(({ name, shard }) =>
    shard ? { name, create: (core: ShardContext) => shard(core, host) } : [],
  );
}

export function proxyFeatures(stores: Stores): ProxyFeatureFactory[] {
  return FEATURES.flatMap(({ name, proxy }) =>
    proxy ? { name, create: (core: ProxyContext) => proxy(core, stores) } : [],
  );
}

/** The same for a proxy that is a real process. */
export async function loadProxyFeatures(context: FleetContext): Promise<ProxyFeatureFactory[]> {
  const host = { ...context, apiFeatures: (allocator: Allocator) => apiFeatures(allocator, context.stores) };
  const factories = proxyFeatures(context.stores);
  for (const factory of factories) {
    const loaded = await FEATURES.find(({ name }) => name === factory.name)?.loadProxy?.(host);
    if (loaded) factory.create = loaded;
  }
  return factories;
}

export function apiFeatures(allocator: Allocator, stores: Stores): ApiFeature[] {
  return FEATURES.flatMap(({ api }) => api?.(allocator, stores) ?? []);
}
