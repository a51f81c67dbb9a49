import { REFUSAL_CAUSES, type RedisAccess, type RedisRefusals, type Registry } from '@kiwano/registry';
import { gaugeFrom, type RoleContext } from '@kiwano/runtime';
import { TlsFiles } from '@kiwano/runtime/tls';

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
  };
}

export function addRedisMetric(metrics: RoleContext['metrics'], registry: Registry, refusals: RedisRefusals): void {
  const read = (): Record<string, number> => {
    const { causes } = refusals;
    return {
      unreachable: Number(!registry.connected && causes.length === 0),
      ...Object.fromEntries(REFUSAL_CAUSES.map((cause) => [cause, Number(causes.includes(cause))])),
    };
  };
  gaugeFrom(metrics, 'kiwano_redis_failing', '1 while Redis fails this role, by cause', read, 'cause');
}
