import { type Limits, limitsOf } from '@kiwano/protocol';
import { type Member, type Registry, type ShardReport, type Watch, watchMembers } from '@kiwano/registry/pure';
import { FleetSecurity, grpcNetwork } from '@kiwano/rpc';
import type { Network } from '@kiwano/rpc/messages';
import { newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import type { ApiFeature } from './feature.ts';
import { ProxyLedger } from './proxy-ledger.ts';
import { ShardCaller } from './shard-caller.ts';

/** Proxies rarely move, so an old list beats none. It outlasts a Redis restart or failover. */
const CONNECT_MAX_AGE_MS = 60_000;

/** With the age of the reports in it, this keeps /v1/fleet within the 2 s that it promises. */
const FLEET_MAX_AGE_MS = 1500;

const STATUSES: ShardReport['status'][] = ['idle', 'active', 'draining'];

export interface Fleet {
  shards: Pick<ShardReport, 'id' | 'address' | 'status' | 'hosted' | 'outBorder' | 'transfers'>[];
  proxies: { id: string; url: string; connections: number }[];
}

/** Follows the fleet in the registry, and answers from memory: no request waits for Redis. */
export class Allocator implements Role {
  readonly settings: RoleContext['settings'];
  readonly registry: Registry;
  readonly limits: Limits;
  readonly shards: ShardCaller;
  readonly network: Network;
  readonly features: ApiFeature[];
  readonly #ledger = new ProxyLedger();
  readonly #watches: Watch[];
  readonly #allocations = { ok: 0, unavailable: 0 };
  #proxies = { list: [] as Member<'proxy'>[], at: Number.NEGATIVE_INFINITY };
  #shards = { list: [] as Member<'shard'>[], at: Number.NEGATIVE_INFINITY };

  constructor(context: RoleContext & { registry: Registry }, features: (allocator: Allocator) => ApiFeature[]) {
    const { registry, meter, clock } = context;
    this.settings = context.settings;
    this.registry = registry;
    this.limits = limitsOf(context.settings);
    this.network = grpcNetwork(newNodeId(), new FleetSecurity(context));
    this.shards = new ShardCaller(this.network.caller(), clock);
    this.features = features(this);

    const byStatus = (): Record<string, number> =>
      Object.fromEntries(
        STATUSES.map((status) => [status, this.#shards.list.filter((shard) => shard.status === status).length]),
      );
    meter.counter(
      'kiwano_allocator_allocations_total',
      'Requests to /v1/connect, by result',
      () => this.#allocations,
      'result',
    );
    meter.gauge('kiwano_allocator_proxies', 'Proxies that accept clients', () => this.accepting);
    meter.gauge('kiwano_allocator_shards', 'Shards in the registry, by status', byStatus, 'status');

    this.#watches = [
      watchMembers(registry, 'proxy', (list) => {
        this.#proxies = { list, at: performance.now() };
        this.#ledger.update(list);
      }),
      watchMembers(registry, 'shard', (list) => {
        this.#shards = { list, at: performance.now() };
        this.shards.update(list);
      }),
    ];
  }

  /** How many proxies take new clients. */
  get accepting(): number {
    return this.#proxies.list.filter(({ accepting }) => accepting).length;
  }

  get proxyIds(): string[] {
    return this.#proxies.list.map(({ id }) => id);
  }

  ready(): boolean {
    return performance.now() - this.#proxies.at < CONNECT_MAX_AGE_MS;
  }

  pollNow(): void {
    for (const watch of this.#watches) watch.pollNow();
  }

  /** The URL of the proxy that the next client should use, if any has room. */
  allocate(failed?: (url: string) => boolean): string | undefined {
    const proxy = this.ready() ? this.#ledger.allocate(failed) : undefined;
    this.#allocations[proxy ? 'ok' : 'unavailable']++;
    return proxy?.url;
  }

  /** Undefined rather than out of date. */
  fleet(): Fleet | undefined {
    if (performance.now() - Math.min(this.#proxies.at, this.#shards.at) > FLEET_MAX_AGE_MS) return undefined;
    return {
      shards: this.#shards.list.map(({ id, address, status, hosted, outBorder, transfers }) => ({
        id,
        address,
        status,
        hosted,
        outBorder,
        transfers,
      })),
      proxies: this.#proxies.list.map(({ id, url, connections }) => ({ id, url, connections })),
    };
  }

  async stop(): Promise<void> {
    await Promise.all(this.#watches.map((watch) => watch.stop()));
    this.shards.update([]);
    for (const feature of this.features) feature.stop?.();
  }
}
