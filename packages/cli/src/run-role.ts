import { startAllocator } from '@kiwano/allocator';
import { startArbiter } from '@kiwano/arbiter';
import { startDispatcher } from '@kiwano/dispatcher';
import { startProxy } from '@kiwano/proxy';
import {
  type DutyLedger,
  type ObjectStore,
  RedisDutyLedger,
  RedisObjectStore,
  RedisRefusals,
  RedisRegistry,
  type Registry,
} from '@kiwano/registry';
import {
  addProcessMetrics,
  collectAlone,
  createRoleContext,
  favorEventLoop,
  type Role,
  type RoleContext,
  type RoleName,
  runUntilSignal,
  type Settings,
  startAdminServer,
} from '@kiwano/runtime';
import { TlsFiles } from '@kiwano/runtime/tls';
import { startShard } from '@kiwano/shard';
import { startSimulator } from '@kiwano/simulator';
import { addRedisMetric, redisAccess } from './redis-access.ts';

type FleetRole = Exclude<RoleName, 'dev'>;

export type FleetContext = RoleContext & { registry: Registry; objects: ObjectStore; duties: DutyLedger };

const STARTERS: Record<FleetRole, (context: FleetContext) => Promise<Role>> = {
  allocator: startAllocator,
  proxy: startProxy,
  dispatcher: startDispatcher,
  shard: startShard,
  arbiter: startArbiter,
  simulator: startSimulator,
};

/** Time to close sockets and withdraw from the registry, after a drain that took all it may. */
export const CLOSE_LIMIT_MS = 5000;

/** Runs one role of a fleet on Redis, until a signal. */
export async function runRole(name: FleetRole, settings: Settings): Promise<never> {
  const context = createRoleContext(settings, { role: name });
  const { log, metrics } = context;
  addProcessMetrics(metrics);
  favorEventLoop();
  if (name === 'simulator') collectAlone();
  // A bad file stops every role alike, before it binds or announces anything.
  if (settings.fleetTlsCert !== undefined) new TlsFiles('fleet', settings, log);
  const refusals = new RedisRefusals(log);
  const redis = { ...redisAccess(context), refusals };

  const start = async (): Promise<{ stop(): Promise<void> }> => {
    let isReady = (): boolean => false;
    const admin = await startAdminServer(context, () => isReady());
    const { world, resumeGraceMs } = settings;
    const registry = new RedisRegistry({ ...redis, world, resumeGraceMs, log });
    addRedisMetric(metrics, registry, refusals);
    // While Redis is out of reach, the registry says so.
    const warn = (message: string): void => (registry.connected ? log.warn(message) : undefined);
    const access = { ...redis, world, log: { warn, info: (line: string): void => log.debug(line) } };
    // An allocator learns the geometry from the shards.
    const objects = new RedisObjectStore({ ...access, geometry: name === 'shard' ? settings.geometry : undefined });
    const duties = new RedisDutyLedger(access);
    // A role keeps only the connections that it uses.
    if (name !== 'shard' && name !== 'allocator') await objects.close();
    if (name !== 'arbiter') await duties.close();
    const role = await STARTERS[name]({ ...context, registry, objects, duties });
    // A full Redis still serves resumes and deletes, which must reach the role.
    const hasRedis = (): boolean => registry.connected && refusals.causes.every((cause) => cause === 'full');
    // The allocator alone can do its job for a while without Redis, and knows for how long.
    isReady = () => role.ready() && (hasRedis() || name === 'allocator');
    return {
      async stop(): Promise<void> {
        isReady = () => false;
        await role.stop({ drain: true });
        await Promise.all([registry.close(), objects.close(), duties.close()]);
        await admin?.stop();
      },
    };
  };
  return runUntilSignal(start, { log, stopLimitMs: settings.drainTimeoutMs + CLOSE_LIMIT_MS });
}
