export type { FleetContext } from './feature.ts';
export { FEATURES } from './list.ts';
export { apiFeatures, FEATURE_ROLES, loadProxyFeatures, proxyFeatures, SETTINGS, shardFeatures } from './parts.ts';
export { Stores } from './stores.ts';
