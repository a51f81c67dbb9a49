import { ignoreOutage, keepAnnounced, type Registry, type ShardReport, watchReports } from '@kiwano/registry/pure';
import { Caller, FleetSecurity, serveRole } from '@kiwano/rpc';
import { handling, ORDER, ROUTE } from '@kiwano/rpc/messages';
import { newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import { type Order, Planner, routeInserts } from '@kiwano/shard-core';
import { Counter } from 'prom-client';

const LEASE = 'dispatcher';
/** Renewed at every poll of the registry. Another dispatcher takes over this long after the leader dies. */
const LEASE_MS = 2000;

/** Every dispatcher routes inserts. The one that holds the lease also orders splits and merges. */
export async function startDispatcher({
  settings,
  log,
  metrics,
  meter,
  registry,
}: RoleContext & { registry: Registry }): Promise<Role> {
  const id = newNodeId();
  let routed = 0;
  meter.counter('kiwano_dispatcher_inserts_total', 'Inserts routed', () => routed);
  const ordered = new Counter({
    name: 'kiwano_dispatcher_orders_total',
    help: 'Splits and merges ordered',
    labelNames: ['kind', 'outcome'],
    registers: [metrics],
  });

  const security = new FleetSecurity({ settings, log });
  const caller = new Caller(security);
  let shards: ShardReport[] | undefined;
  /** Of this dispatcher's last spell as the leader. */
  let planner = new Planner(settings);
  // Polls stop while the registry is out of reach, so the lease must also run out here.
  let leaseEndsMs = 0;
  const leading = (): boolean => performance.now() < leaseEndsMs;
  meter.gauge('kiwano_dispatcher_leading', '1 while this dispatcher holds the lease', () => Number(leading()));

  const route = handling(ROUTE, ({ coordinates, linked }) => {
    routed += coordinates.length >> 1;
    return { shards: routeInserts(shards ?? [], coordinates, settings.geometry, linked) };
  });
  const server = await serveRole(security, { calls: [route] });

  async function give(order: Order): Promise<void> {
    const splitTo = order.kind === 'split' ? order.to.id : '';
    const outcome = await caller
      .call(order.shard.address, ORDER, {
        order: splitTo ? { $case: 'splitTo', value: splitTo } : { $case: 'merge', value: {} },
      })
      .then(
        ({ accepted }) => (accepted ? 'accepted' : 'declined'),
        () => 'unanswered',
      );
    ordered.inc({ kind: order.kind, outcome });
    log.info(
      { shard: order.shard.id, hosted: order.shard.hosted, to: splitTo || undefined, outcome },
      `ordered a ${order.kind}`,
    );
  }

  async function decide(listed: ShardReport[]): Promise<void> {
    caller.keepOnly(listed.map(({ address }) => address));
    const trusted = await caller.withoutStrangers(listed);
    shards = trusted;
    // A dispatcher that is itself the stranger must leave the lease to one that can give orders.
    if (trusted.length === 0 && listed.length > 0) return;
    const askedMs = performance.now();
    const granted = await registry.holdLease(LEASE, id, LEASE_MS).catch(ignoreOutage);
    // What it saw before a gap says nothing of how long the crowd has been small.
    if (!leading()) planner = new Planner(settings);
    leaseEndsMs = granted && !stopped ? askedMs + LEASE_MS : 0;
    if (leading()) await Promise.all(planner.plan(trusted, performance.now()).map(give));
  }

  let stopped = false;
  const { address } = server;
  const announcement = keepAnnounced(registry, 'dispatcher', () => ({ id, address }));
  const watch = watchReports(registry, 'shard', (listed) => void decide(listed));
  log.info({ id, address }, 'dispatcher listening');
  return {
    ready: () => announcement.announced && shards !== undefined,
    async stop(): Promise<void> {
      stopped = true;
      await Promise.all([watch.stop(), announcement.stop()]);
      await registry.releaseLease(LEASE, id).catch(ignoreOutage);
      caller.keepOnly([]);
      server.close();
    },
  };
}
