import { startAllocator } from '@kiwano/allocator';
import { startDispatcher } from '@kiwano/dispatcher';
import { FEATURE_ROLES, Stores } from '@kiwano/features';
import { startProxy } from '@kiwano/proxy';
import { addRedisMetric, RedisRefusals, RedisRegistry, redisAccess } from '@kiwano/registry';
import {
  addProcessMetrics,
  bindableHost,
  createRoleContext,
  favorEventLoop,
  runUntilSignal,
  startAdminServer,
  TlsFiles,
} from '@kiwano/runtime';
import type { Settings } from '@kiwano/runtime/pure';
import { startShard } from '@kiwano/shard';

type FleetRole = Pick<(typeof FEATURE_ROLES)[number], 'name' | 'description' | 'start' | 'tuneProcess'>;

export const ROLES: readonly FleetRole[] = [
  {
    name: 'allocator',
    description: 'Run an allocator, which tells each client which proxy to use',
    start: startAllocator,
  },
  { name: 'proxy', description: "Run a proxy, which holds clients' WebSockets", start: startProxy },
  {
    name: 'dispatcher',
    description: 'Run a dispatcher, which places new avatars and recruits idle shards',
    start: startDispatcher,
  },
  { name: 'shard', description: 'Run a shard, which computes who sees whom in its zone', start: startShard },
  ...FEATURE_ROLES,
];

/** Time to close sockets and withdraw from the registry, after a drain that took all it may. */
export const CLOSE_LIMIT_MS = 5000;

/** Runs one role of a fleet on Redis, until a signal. */
export async function runRole({ name, start: startRole, tuneProcess }: FleetRole, given: Settings): Promise<never> {
  const settings = { ...given, host: await bindableHost(given.host) };
  const context = createRoleContext(settings, { role: name });
  const { log, metrics, meter, clock } = context;
  addProcessMetrics(metrics);
  favorEventLoop();
  tuneProcess?.();
  // A bad file stops every role alike, before it binds or announces anything.
  if (settings.fleetTlsCert !== undefined) new TlsFiles('fleet', settings, log);
  const refusals = new RedisRefusals(log);
  const redis = { ...redisAccess(context), refusals };

  const start = async (): Promise<{ stop(): Promise<void> }> => {
    let isReady = (): boolean => false;
    const admin = await startAdminServer(context, () => isReady());
    const { world, resumeGraceMs } = settings;
    const registry = new RedisRegistry({ ...redis, world, resumeGraceMs, clock, log });
    addRedisMetric(meter, registry, refusals);
    // While Redis is out of reach, the registry says so.
    const warn = (message: string): void => (registry.connected ? log.warn(message) : undefined);
    const stores = new Stores(context, name, {
      ...redis,
      world,
      log: { warn, info: (line: string): void => log.debug(line) },
    });
    const role = await startRole({ ...context, registry, stores });
    // A full Redis still serves resumes and deletes, which must reach the role.
    const hasRedis = (): boolean => registry.connected && refusals.causes.every((cause) => cause === 'full');
    // The allocator alone can do its job for a while without Redis, and knows for how long.
    isReady = () => role.ready() && (hasRedis() || name === 'allocator');
    return {
      async stop(): Promise<void> {
        isReady = () => false;
        await role.stop({ drain: true });
        await Promise.all([registry.close(), stores.close()]);
        await admin?.stop();
      },
    };
  };
  return runUntilSignal(start, { log, stopLimitMs: settings.drainTimeoutMs + CLOSE_LIMIT_MS });
}
