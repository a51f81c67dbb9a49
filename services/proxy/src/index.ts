import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { Tokens } from '@kiwano/auth';
import { type FleetContext, loadProxyFeatures } from '@kiwano/features';
import { ProxyCore } from '@kiwano/proxy-core';
import { type Announcement, keepAnnounced } from '@kiwano/registry/pure';
import { FleetSecurity, grpcNetwork } from '@kiwano/rpc';
import type { LinkEvents, ShardToProxy } from '@kiwano/rpc/messages';
import { advertisedUrl, createHttpServer, listen, newNodeId, type Role } from '@kiwano/runtime';
import { drain } from './drain.ts';
import { ProxyMetrics } from './metrics.ts';
import { GrpcUplink } from './uplink.ts';
import { WebSocketListener } from './websocket-listener.ts';
import { WriteBatch } from './write-batch.ts';

/** Allocators hear this soon that a new proxy has found a shard, ahead of its regular report. */
const START_WATCH_MS = 20;

/** By then every allocator has polled. Ready any sooner, it would miss its share of a crowd that waits for the fleet. */
const KNOWN_AFTER_MS = 450;

export interface ProxyRole extends Role {
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** With `mounted`, the proxy does not listen: another server at that URL passes it the upgrades. */
export async function startProxy(context: FleetContext, mounted?: { url: string }): Promise<ProxyRole> {
  const { settings, log, registry } = context;
  const features = await loadProxyFeatures(context);
  const app = mounted ? undefined : createHttpServer(log);
  // A load balancer's health check is a plain GET, and by default only 200 passes.
  app?.get('/*', async () => 'This address takes WebSockets.\n');
  const url = app ? advertisedUrl(settings, await listen(app, settings.host, settings.port)) : (mounted?.url as string);

  const id = newNodeId();
  const security = new FleetSecurity(context);
  const network = grpcNetwork(id, security);
  const batch = new WriteBatch();
  const linkEvents: LinkEvents<ShardToProxy> = {
    up: (shard) => core.up(shard),
    packet: (shard, message) => core.packet(shard, message),
    down: (shard) => core.down(shard),
    unreachable: (shard) => core.down(shard),
  };
  const uplink = new GrpcUplink(id, context, security, linkEvents, (shards) => core.listShards(shards));
  const core: ProxyCore = new ProxyCore({
    ...context,
    id,
    network,
    tokens: new Tokens(settings, log),
    features,
    gatherWrites: (work) => batch.gather(work),
    uplink,
    route: (coordinates, linked) => uplink.route(coordinates, linked),
    k: () => uplink.shards[0]?.k ?? settings.k,
  });
  const { sessions } = core;
  const listener: WebSocketListener = new WebSocketListener(
    { settings, core, batch, metrics: new ProxyMetrics(context, core, uplink) },
    () => listener.open && announcement.announceNow(),
  );
  app?.server.on('upgrade', (request, socket, head) => listener.upgrade(request, socket, head));

  const working = (): boolean => listener.open && sessions.hasShard;
  const accepting = (): boolean => working() && !listener.full;
  const announcement: Announcement = keepAnnounced(registry, 'proxy', () => ({
    id,
    url,
    connections: listener.connections.size,
    ...core.load,
    accepting: accepting(),
  }));
  let wasAccepting = false;
  let knownAtMs = mounted ? 0 : Infinity;
  const startWatch = setInterval(() => {
    if (accepting() !== wasAccepting) announcement.announceNow();
    wasAccepting = accepting();
    if (!announcement.announced || !working()) return;
    knownAtMs = Math.min(knownAtMs, performance.now() + KNOWN_AFTER_MS);
    clearInterval(startWatch);
  }, START_WATCH_MS);
  log.info({ id, url }, 'proxy listening');
  return {
    ready: () => announcement.announced && working() && performance.now() >= knownAtMs,
    upgrade: (request, socket, head) => listener.upgrade(request, socket, head),
    async stop(options: { drain: boolean }): Promise<void> {
      listener.open = false;
      clearInterval(startWatch);
      announcement.announceNow();
      await drain(listener, sessions, options.drain ? settings.drainTimeoutMs : 0);
      await Promise.all([core.stop({ keepClaims: options.drain }), announcement.stop(), uplink.stop(), app?.close()]);
    },
  };
}
