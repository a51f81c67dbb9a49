export { PrivateCluster } from './testing/private-cluster.ts';
export { lacksPrivateRedis, lacksRedis, PrivateRedis, startRedis, type TestRedis } from './testing/private-redis.ts';
