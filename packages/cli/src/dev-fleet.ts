import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Allocator, addAllocatorRoutes } from '@kiwano/allocator-core';
import { startDispatcher } from '@kiwano/dispatcher';
import { apiFeatures, FEATURE_ROLES, type FleetContext, SETTINGS, Stores } from '@kiwano/features';
import { startBots } from '@kiwano/loadgen';
import { startProxy } from '@kiwano/proxy';
import { MemoryRegistry } from '@kiwano/registry/pure';
import {
  addProbeRoutes,
  addProcessMetrics,
  createHttpServer,
  createRoleContext,
  listen,
  mergedMetricsText,
  type Role,
  type RoleContext,
} from '@kiwano/runtime';
import { type Settings, StartupError } from '@kiwano/runtime/pure';
import { DevControls } from './dev-controls.ts';
import { DevShards } from './dev-shards.ts';
import { localAddress, onClientsHost, proxyPath, proxyUrl } from './dev-urls.ts';

/** It takes under a second. The rest is for a machine that is very busy. */
const READY_LIMIT_MS = 30_000;
const READY_POLL_MS = 20;

/** Bots walk the same way on every start. */
const BOT_SEED = 1;

export interface DevFleet {
  url: string;
  apiKey: string;
  metricsText(): Promise<string>;
  /** Resolves once every shard has finished another tick. */
  nextTick(): Promise<void>;
  stop(): Promise<void>;
}

type Upgrade = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

function refuseUpgrade(_request: IncomingMessage, socket: Duplex): void {
  socket.on('error', () => {});
  socket.end('HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', () => socket.destroy());
}

async function waitUntilReady(ready: () => boolean): Promise<void> {
  const deadline = performance.now() + READY_LIMIT_MS;
  while (!ready()) {
    if (performance.now() > deadline) throw new StartupError('the fleet did not get ready: see --log-level debug');
    await sleep(READY_POLL_MS);
  }
}

/**
 * The services of a real fleet in this process, over real gRPC, with the registry in memory. Everything public
 * is on one port, which is any free one unless `port` is given. Resolves once clients can join.
 * Only with `ownsProcess` does it measure the process, because that cannot be stopped, and blame the rules for
 * errors of unknown origin.
 */
export async function startDevFleet(
  overrides: Partial<Settings> = {},
  { ownsProcess = true }: { ownsProcess?: boolean } = {},
): Promise<DevFleet> {
  const given = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const settings: Settings = { ...SETTINGS.defaults('dev'), port: 0, ...given };
  const apiKey = settings.apiKey ?? randomBytes(18).toString('base64url');
  const { redis, world, geometry } = settings;
  const shared = createRoleContext(settings, { role: 'dev' });
  const registry = new MemoryRegistry({ ...settings, clock: shared.clock });
  const stores = new Stores(shared, 'dev', redis ? { url: redis, world, log: shared.log } : undefined);
  let url = '';
  const registries: RoleContext['metrics'][] = [];
  const metricsText = (): Promise<string> => mergedMetricsText(registries);
  const contextFor = (role: string, replica: number = 0): FleetContext => {
    // Whatever --host says, gRPC stays on loopback.
    const own = { ...settings, apiKey, host: '127.0.0.1', port: 0, advertise: undefined, worldUrl: url };
    const context = createRoleContext(own, { role, replica });
    registries.push(context.metrics);
    return { ...context, registry, stores, dev: true, embedded: !ownsProcess };
  };

  const front = contextFor('allocator');
  if (ownsProcess) addProcessMetrics(front.metrics);
  const allocator = new Allocator(front, (self) => apiFeatures(self, stores));
  const shards = new DevShards((replica) => contextFor('shard', replica));
  const roles: Role[] = [allocator, shards];
  const controls = new DevControls(shards, front.log, () => ({ url, apiKey, geometry: settings.geometry }));
  const upgrades = new Map<string, Upgrade>();
  let started = false;
  const rolesReady = (): boolean => roles.every((role) => role.ready());

  const app = createHttpServer(front.log);
  addAllocatorRoutes(app, allocator, {
    apiKey,
    urlForClient: settings.advertise ? undefined : onClientsHost,
    addControls: (scope) => controls.addRoutes(scope),
  });
  addProbeRoutes(app, { ready: () => started && rolesReady(), metricsText });
  app.server.on('upgrade', (request, socket, head) => {
    const [path] = (request.url ?? '').split('?');
    (upgrades.get(path) ?? refuseUpgrade)(request, socket, head);
  });

  let bots: ReturnType<typeof startBots> | undefined;
  let stopping: Promise<void> | undefined;
  const stopAll = async (): Promise<void> => {
    started = false;
    await Promise.all([bots?.stop(), controls.stop()]);
    upgrades.clear();
    // Proxies go first, so that none of them sees a shard vanish and tries to recover.
    for (const role of roles.toReversed()) await role.stop({ drain: false });
    await Promise.all([app.close(), stores.close()]);
  };
  const stop = (): Promise<void> => (stopping ??= stopAll());

  const startFeatureRoles = async (afterProxies: boolean): Promise<void> => {
    for (const { name, usesWorld = false, replicasInDev, start } of FEATURE_ROLES)
      for (let replica = 0; usesWorld === afterProxies && replica < replicasInDev(settings); replica++)
        roles.push(await start(contextFor(name, replica)));
  };

  try {
    const port = await listen(app, settings.host, settings.port);
    url = `http://${localAddress(settings.host, port)}`;
    for (let replica = 0; replica < settings.shards; replica++) await shards.add();
    roles.push(await startDispatcher(contextFor('dispatcher')));
    await startFeatureRoles(false);
    for (let replica = 0; replica < settings.proxies; replica++) {
      const proxy = await startProxy(contextFor('proxy', replica), { url: proxyUrl(settings, port, replica) });
      roles.push(proxy);
      upgrades.set(proxyPath(replica), (request, socket, head) => proxy.upgrade(request, socket, head));
    }
    await startFeatureRoles(true);
    await waitUntilReady(() => {
      // Its own polls are far apart, which suits Redis but not a registry in memory.
      allocator.pollNow();
      const fleet = allocator.fleet();
      const listed = fleet?.shards.length === settings.shards && allocator.accepting === settings.proxies;
      return listed && rolesReady();
    });
    started = true;
    if (settings.bots > 0)
      bots = startBots({ url, apiKey, geometry, count: settings.bots, seed: BOT_SEED, log: front.log });
    await bots?.started;
    return { url, apiKey, metricsText, nextTick: () => shards.nextTick(), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
