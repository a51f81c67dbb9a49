import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { limitsOf } from '@kiwano/protocol';
import { keepAnnounced, type Registry } from '@kiwano/registry';
import { FleetSecurity } from '@kiwano/rpc';
import { advertisedUrl, createHttpServer, listen, newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import { Spyglass } from '@kiwano/spyglass';
import { ArbiterDesk } from './arbiters/desk.ts';
import { personOf } from './arbiters/people.ts';
import { Commands } from './commands.ts';
import { Door } from './door.ts';
import { drain } from './drain.ts';
import { FanOutLimits } from './fan-out-limits.ts';
import { JoinThrottle } from './join-throttle.ts';
import { measureLookout } from './lookout/metrics.ts';
import { ProxyMetrics } from './metrics.ts';
import { ObjectDesk } from './objects.ts';
import { Roster } from './roster.ts';
import { Tokens } from './tokens.ts';
import { Uplink } from './uplink.ts';
import { describeWorld } from './venue.ts';

export { GRANTS, mintToken } from './tokens.ts';

/** Allocators hear this soon that a proxy has filled up or has room, ahead of its regular report. */
const CHANGE_WATCH_MS = 50;

/** By then every allocator has polled. Ready any sooner, it would miss its share of a crowd that waits for the fleet. */
const KNOWN_AFTER_MS = 450;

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
  // A load balancer's health check is a plain GET, and by default only 200 passes.
  app?.get('/*', async () => 'This address takes WebSockets.\n');
  const url = app ? advertisedUrl(settings, await listen(app, settings.host, settings.port)) : (mounted?.url as string);

  const id = newNodeId();
  const speedLimited = settings.maxSpeed !== undefined;
  const { maxFeatured, resumeGraceMs } = settings;
  const roster = new Roster(registry, {
    proxy: id,
    speedLimited,
    maxFeatured,
    resumeGraceMs,
    lost: (session) => relay.replace(session),
  });
  const fanOutLimits = new FanOutLimits(settings);
  const uplink = new Uplink(
    id,
    context,
    (session) => {
      const current = roster.find(session.id)?.session === session;
      if (current && arbiters.involves(session.id)) arbiters.leave({ id: session.id, at: session }, !session.replaced);
      if (current) fanOutLimits.leave(session.id);
      roster.release(session);
    },
    (command) => commands.run(command),
    (from, bytes, receivers) => fanOutLimits.find(from)?.charge(bytes, receivers, performance.now()),
  );
  const { relay, lookout } = uplink;
  const arbiters: ArbiterDesk = new ArbiterDesk(id, context, (avatar) => {
    const player = roster.find(avatar);
    return player && personOf(relay, player);
  });
  const spyglass = new Spyglass(registry, new FleetSecurity(context));
  measureLookout(context, lookout);
  const commands: Commands = new Commands({ relay, roster });
  const door: Door = new Door({
    settings,
    limits: limitsOf(settings),
    relay,
    lookout,
    objects: new ObjectDesk(context, uplink.objects),
    arbiters,
    spyglass,
    roster,
    fanOutLimits,
    tokens: new Tokens(settings, log),
    joinThrottle: new JoinThrottle(settings.joinsPerSecond),
    metrics: new ProxyMetrics(context, uplink, roster, () => door.connections.size),
    world: () => describeWorld(settings, uplink.shards[0]?.k ?? settings.k),
  });
  app?.server.on('upgrade', (request, socket, head) => door.upgrade(request, socket, head));

  const working = (): boolean => door.open && relay.hasShard;
  const accepting = (): boolean => working() && !door.full;
  const announcement = keepAnnounced(registry, 'proxy', () => ({
    id,
    url,
    connections: door.connections.size,
    avatars: relay.avatars,
    accepting: accepting(),
  }));
  let wasAccepting = false;
  let knownAtMs = mounted ? 0 : Infinity;
  const changeWatch = setInterval(() => {
    if (accepting() !== wasAccepting) announcement.announceNow();
    wasAccepting = accepting();
    if (announcement.announced && working()) knownAtMs = Math.min(knownAtMs, performance.now() + KNOWN_AFTER_MS);
  }, CHANGE_WATCH_MS);
  log.info({ id, url }, 'proxy listening');
  return {
    ready: () => announcement.announced && working() && performance.now() >= knownAtMs,
    upgrade: (request, socket, head) => door.upgrade(request, socket, head),
    async stop(options: { drain: boolean }): Promise<void> {
      door.open = false;
      clearInterval(changeWatch);
      announcement.announceNow();
      await drain(door, relay, options.drain ? settings.drainTimeoutMs : 0);
      spyglass.close();
      // The shards keep the avatars for the grace period after the links end, and the registry their resumes.
      await Promise.all([
        announcement.stop(),
        uplink.stop(),
        arbiters.stop(),
        roster.claims.stop({ keep: options.drain }),
        roster.featured.stop(),
        app?.close(),
      ]);
    },
  };
}
