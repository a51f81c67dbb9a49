import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { WorldSettings } from '@kiwano/protocol';
import { ClaimKeeper, keepAnnounced, type Registry } from '@kiwano/registry';
import type { Session } from '@kiwano/relay';
import { advertisedUrl, createHttpServer, listen, newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import { Door } from './door.ts';
import { ProxyMetrics } from './metrics.ts';
import { Uplink } from './uplink.ts';

export interface ProxyRole extends Role {
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** With `mounted`, the proxy does not listen: another server at that URL passes it the upgrades. */
export async function startProxy(
  context: RoleContext & { registry: Registry },
  mounted?: { url: string },
): Promise<ProxyRole> {
  const { settings, log, registry } = context;
  const app = mounted ? undefined : createHttpServer(log);
  app?.get('/*', (_request, reply) =>
    reply.code(426).header('upgrade', 'websocket').send('This address takes WebSockets.\n'),
  );
  const url = app ? advertisedUrl(settings, await listen(app, settings.host, settings.port)) : (mounted?.url as string);

  const id = newNodeId();
  const sessions = new Map<string, Session>();
  const claims = new ClaimKeeper(registry, {
    proxy: id,
    onLost: (claim) => {
      const session = sessions.get(claim.id);
      if (session?.connection === claim.connection) relay.replace(session);
    },
  });
  const uplink = new Uplink(id, context, (session) => {
    if (sessions.get(session.id) === session) sessions.delete(session.id);
    claims.release(session.id, session.connection);
  });
  const { relay } = uplink;
  const { geometry, tickHz, lingerMs } = settings;
  const world = (): WorldSettings => ({ geometry, k: uplink.shards[0]?.k ?? settings.k, tickHz, lingerMs });
  const metrics = new ProxyMetrics(context, relay, () => door.connections);
  const door: Door = new Door({ relay, claims, sessions, metrics, world });
  app?.server.on('upgrade', (request, socket, head) => door.upgrade(request, socket, head));

  const accepting = (): boolean => door.open && relay.hasShard;
  const announcement = keepAnnounced(registry, 'proxy', () => ({
    id,
    url,
    connections: door.connections,
    accepting: accepting(),
  }));
  log.info({ id, url }, 'proxy listening');
  return {
    ready: () => announcement.announced && accepting(),
    upgrade: (request, socket, head) => door.upgrade(request, socket, head),
    async stop(): Promise<void> {
      await Promise.all([announcement.stop(), door.close()]);
      await Promise.all([uplink.stop(), claims.stop(), app?.close()]);
    },
  };
}
