export { partOf } from './parts.ts';
export type { RedisAccess } from './redis-access.ts';
export { keyIn, RedisKeys } from './redis-keys.ts';
export { RedisLink } from './redis-link.ts';
export { type OutageLog, RedisRefusals } from './redis-refusals.ts';
export { RedisRegistry } from './redis-registry.ts';
export { addRedisMetric, redisAccess } from './redis-settings.ts';
export { CHECKS } from './script-checks.ts';
