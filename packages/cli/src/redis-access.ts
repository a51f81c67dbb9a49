import type { RedisAccess } from '@kiwano/registry';
import type { RoleContext } from '@kiwano/runtime';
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
