import { type Limits, limitsOf } from '@kiwano/protocol';
import {
  type Member,
  type ObjectStore,
  type Registry,
  type ShardReport,
  type Watch,
  watchMembers,
} from '@kiwano/registry';
import { FleetSecurity } from '@kiwano/rpc';
import type { Role, RoleContext } from '@kiwano/runtime';
import { Spyglass } from '@kiwano/spyglass';
import { Counter, Gauge } from 'prom-client';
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
  readonly registry: Registry;
  readonly objects: ObjectStore;
  readonly limits: Limits;
  readonly shards: ShardCaller;
  readonly spyglass: Spyglass;
  readonly #ledger = new ProxyLedger();
  readonly #watches: Watch[];
  readonly #allocations: Counter<'result'>;
  #proxies = { list: [] as Member<'proxy'>[], at: Number.NEGATIVE_INFINITY };
  #shards = { list: [] as Member<'shard'>[], at: Number.NEGATIVE_INFINITY };

  constructor(context: RoleContext & { registry: Registry; objects: ObjectStore }) {
    const { registry, metrics } = context;
    this.registry = registry;
    this.objects = context.objects;
    this.limits = limitsOf(context.settings);
    this.shards = new ShardCaller(context);
    this.spyglass = new Spyglass(registry, new FleetSecurity(context));
    const registers = [metrics];
    this.#allocations = new Counter({
      name: 'kiwano_allocator_allocations_total',
      help: 'Requests to /v1/connect, by result',
      labelNames: ['result'],
      registers,
    });
    for (const result of ['ok', 'unavailable']) this.#allocations.inc({ result }, 0);
    const proxyCount = new Gauge({ name: 'kiwano_allocator_proxies', help: 'Proxies that accept clients', registers });
    const shardCount = new Gauge({
      name: 'kiwano_allocator_shards',
      help: 'Shards in the registry, by status',
      labelNames: ['status'],
      registers,
    });
    this.#watches = [
      watchMembers(registry, 'proxy', (list) => {
        this.#proxies = { list, at: performance.now() };
        this.#ledger.update(list);
        proxyCount.set(this.accepting);
      }),
      watchMembers(registry, 'shard', (list) => {
        this.#shards = { list, at: performance.now() };
        this.shards.update(list);
        for (const status of STATUSES)
          shardCount.set({ status }, list.filter((shard) => shard.status === status).length);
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

  /** The URL of the proxy that the next client should use, if any has room. */
  allocate(failed?: (url: string) => boolean): string | undefined {
    const proxy = this.ready() ? this.#ledger.allocate(failed) : undefined;
    this.#allocations.inc({ result: proxy ? 'ok' : 'unavailable' });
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
    this.spyglass.close();
  }
}
