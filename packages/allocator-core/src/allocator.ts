import { type Limits, limitsOf } from '@kiwano/protocol';
import { type Member, type Registry, type ShardReport, type Watch, watchReports } from '@kiwano/registry/pure';
import { FleetSecurity, grpcNetwork } from '@kiwano/rpc';
import type { Network } from '@kiwano/rpc/messages';
import { newNodeId, type Role, type RoleContext } from '@kiwano/runtime';
import type { ApiFeature } from './feature.ts';
import { type LazyWatch, watchReportsLazily } from './lazy-reports.ts';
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
  readonly #watches: Record<'proxy' | 'shard', Watch & Partial<LazyWatch>>;
  readonly #allocations = { ok: 0, unavailable: 0 };
  #proxies: Member<'proxy'>[] = [];
  #shards: Member<'shard'>[] = [];

  /** With `inProxy`, it reads the members' loads only when a request needs them, since every proxy may have one. */
  constructor(
    context: RoleContext & { registry: Registry; inProxy?: boolean },
    features: (allocator: Allocator) => ApiFeature[],
  ) {
    const { registry, meter, clock } = context;
    this.settings = context.settings;
    this.registry = registry;
    this.limits = limitsOf(context.settings);
    this.network = grpcNetwork(newNodeId(), new FleetSecurity(context));
    this.shards = new ShardCaller(this.network.caller(), clock, {
      readLoads: async (maxAgeMs) => this.#watches.shard.readLoads?.(maxAgeMs),
      registry,
    });
    this.features = features(this);

    const byStatus = (): Record<string, number> =>
      Object.fromEntries(
        STATUSES.map((status) => [status, this.#shards.filter((shard) => shard.status === status).length]),
      );
    meter.counter(
      'kiwano_allocator_allocations_total',
      'Requests to /v1/connect, by result',
      () => this.#allocations,
      'result',
    );
    meter.gauge('kiwano_allocator_proxies', 'Proxies that accept clients', () => this.accepting);
    meter.gauge('kiwano_allocator_shards', 'Shards in the registry, by status', byStatus, 'status');

    const watch: <Role extends 'proxy' | 'shard'>(
      registry: Registry,
      role: Role,
      onList: (list: Member<Role>[]) => void,
    ) => Watch = context.inProxy ? watchReportsLazily : watchReports;
    this.#watches = {
      proxy: watch(registry, 'proxy', (list) => {
        this.#proxies = list;
        this.#ledger.update(list);
      }),
      shard: watch(registry, 'shard', (list) => {
        this.#shards = list;
        this.shards.update(list);
      }),
    };
  }

  /** How many proxies take new clients. */
  get accepting(): number {
    return this.#proxies.filter(({ accepting }) => accepting).length;
  }

  get proxyIds(): string[] {
    return this.#proxies.map(({ id }) => id);
  }

  ready(): boolean {
    return this.#watches.proxy.ageMs < CONNECT_MAX_AGE_MS;
  }

  pollNow(): void {
    for (const watch of Object.values(this.#watches)) watch.pollNow();
  }

  /** The URL of the proxy that the next client should use, if any has room. */
  allocate(failed?: (url: string) => boolean, place?: string): string | undefined {
    const proxy = this.ready() ? this.#ledger.allocate(failed, place) : undefined;
    this.#allocations[proxy ? 'ok' : 'unavailable']++;
    return proxy?.url;
  }

  /** Brings the figures of `fleet` up to date, where they are not polled. */
  async readLoads(): Promise<void> {
    await Promise.all(Object.values(this.#watches).map((watch) => watch.readLoads?.(FLEET_MAX_AGE_MS)));
  }

  /** Undefined rather than out of date. */
  fleet(): Fleet | undefined {
    if (Math.max(this.#watches.proxy.ageMs, this.#watches.shard.ageMs) > FLEET_MAX_AGE_MS) return undefined;
    return {
      shards: this.#shards.map(({ id, address, status, hosted, outBorder, transfers }) => ({
        id,
        address,
        status,
        hosted,
        outBorder,
        transfers,
      })),
      proxies: this.#proxies.map(({ id, url, connections }) => ({ id, url, connections })),
    };
  }

  async stop(): Promise<void> {
    await Promise.all(Object.values(this.#watches).map((watch) => watch.stop()));
    this.shards.update([]);
    for (const feature of this.features) feature.stop?.();
  }
}
