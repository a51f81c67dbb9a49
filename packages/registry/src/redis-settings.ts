import { type RoleContext, TlsFiles } from '@kiwano/runtime';
import type { Meter } from '@kiwano/runtime/pure';
import type { RedisAccess } from './redis-access.ts';
import { REFUSAL_CAUSES, type RedisRefusals } from './redis-refusals.ts';

/** Throws `UsageError` if a TLS file will not do. */
export function redisAccess({ settings, log }: Pick<RoleContext, 'settings' | 'log'>): RedisAccess {
  const { redisSentinelName: name, redisSentinels: others = [], redisSentinelPassword: password } = settings;
  const files = (settings.redisTlsCa ?? settings.redisTlsCert) ? new TlsFiles('redis', settings, log) : undefined;
  return {
    url: settings.redis as string,
    password: settings.redisPassword,
    tlsName: settings.redisTlsName,
    tlsContext: files && (() => files.current().context),
    sentinel: name === undefined ? undefined : { name, others, password },
    cluster: settings.redisCluster ? { others: settings.redisClusterNodes ?? [] } : undefined,
  };
}

export function addRedisMetric(meter: Meter, registry: { readonly whole: boolean }, refusals: RedisRefusals): void {
  const read = (): Record<string, number> => {
    const { causes } = refusals;
    return {
      unreachable: Number(!registry.whole && causes.length === 0),
      ...Object.fromEntries(REFUSAL_CAUSES.map((cause) => [cause, Number(causes.includes(cause))])),
    };
  };
  meter.gauge('kiwano_redis_failing', '1 while Redis fails this role, by cause', read, 'cause');
}
