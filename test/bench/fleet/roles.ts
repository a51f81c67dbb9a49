import { proxyFeatures, SETTINGS, Stores, shardFeatures } from '@kiwano/features';
import { ProxyCore } from '@kiwano/proxy-core';
import { keepAnnounced, MemoryRegistry, watchMembers, watchReports } from '@kiwano/registry/pure';
import { ProxyToShard, ShardToProxy, ShardToShard } from '@kiwano/rpc/messages';
import { type Planner, routeInserts, Scheduler } from '@kiwano/shard-core';
import { ProxyLedger } from '../../../packages/allocator-core/src/proxy-ledger.ts';
import { NO_METER, SILENT_LOG, VirtualTime } from '../../support/virtual-time.ts';
import { LATENCY_MS, Network } from './network.ts';

const ALLOCATORS = 2;
const LOCAL = ['clock', 'connected', 'memberTtlMs', 'onConnect'];

export const nameOf = (role: string, index: number) => `${role}${String(index).padStart(4, '0')}`;

/** The logic of every role, with all features, on a virtual network and around a registry in memory. */
export class Roles {
  readonly time = new VirtualTime();
  readonly network = new Network(this.time);
  readonly shards = new Map<string, Scheduler>();
  readonly proxies = new Map<string, { core: ProxyCore; connections: number }>();
  /** The calls that Redis would get, and the JSON of their arguments and results. */
  readonly redis = { calls: 0, bytes: 0 };
  /** Orders splits and merges while it is set. */
  planner: Planner | undefined;
  /** Takes the dispatcher's place in routing while it is set. */
  route: ((coordinates: number[]) => string[]) | undefined;
  readonly #clock = this.time.clock();
  readonly #settings;
  readonly #registry: MemoryRegistry;
  readonly #stores: Stores;
  readonly #ledgers: ProxyLedger[] = [];
  readonly #announcements = [];
  readonly #proxyWatches = [];
  #reports = [];
  #allocations = 0;

  constructor({ shards, proxies, ...settings }) {
    this.#settings = { ...SETTINGS.defaults('dev'), ...settings };
    this.#registry = new MemoryRegistry({ ...this.#settings, clock: this.#clock });
    this.#stores = new Stores({ settings: this.#settings, clock: this.#clock }, 'dev');
    // Processes do not start at one moment, so their polls are spread.
    for (let index = 0; index < shards; index++)
      this.time.after((300 * index) / shards, () => this.#startShard(nameOf('shard', index)));
    for (let index = 0; index < proxies; index++)
      this.time.after((300 * index) / proxies, () => this.#startProxy(nameOf('proxy', index)));
    for (let index = 0; index < ALLOCATORS; index++) this.time.after(150 * index, () => this.#startAllocator());
    this.#startDispatcher();
  }

  /** What `/v1/connect` answers. */
  allocate(place: string | undefined) {
    return this.#ledgers[this.#allocations++ % ALLOCATORS].allocate(undefined, place)?.id;
  }

  /** The allocators learn the proxies' present loads. The second poll shows that nobody is on the way. */
  async report() {
    for (let poll = 0; poll < 2; poll++) {
      for (const announcement of this.#announcements) announcement.announceNow();
      await this.time.run(0.5);
      for (const watch of this.#proxyWatches) watch.pollNow();
      await this.time.run(0.5);
    }
  }

  #startProxy(id: string) {
    const { network, time } = this;
    const registry = this.#counted(this.#registry);
    const core = new ProxyCore({
      ...{ id, settings: this.#settings, clock: this.#clock, meter: NO_METER, log: SILENT_LOG, registry },
      network: { links: () => ({ dial() {}, send() {} }), caller: () => ({ keepOnly() {} }) },
      // A token is its pass, as JSON.
      tokens: { check: async (token) => ({ pass: token && JSON.parse(token) }) },
      features: proxyFeatures(this.#countedStores()),
      uplink: {
        dial: (targets) => {
          for (const { id: shard } of targets.filter((target) => !network.has(id, target.id))) {
            const acceptor = { id: shard, events: this.shards.get(shard).proxyEvents, sends: ShardToProxy };
            network.connect('proxy', { id, events: core, sends: ProxyToShard }, acceptor);
          }
        },
        close: (shard) => network.close(id, shard),
        send: (shard, message) => network.send(id, shard, message),
        findShards: () => watch.pollNow(),
      },
      route: (coordinates, linked) => {
        network.countCall();
        return new Promise((resolve) =>
          time.after(2 * LATENCY_MS, () =>
            resolve(this.route?.(coordinates) ?? routeInserts(this.#reports, coordinates, 'plane', linked)),
          ),
        );
      },
      k: () => this.#settings.k,
    });
    const proxy = { core, connections: 0 };
    this.proxies.set(id, proxy);
    const watch = watchMembers(registry, 'shard', (shards) => core.listShards(shards));
    watchMembers(registry, 'dispatcher', () => {});
    const announcement = keepAnnounced(registry, 'proxy', () => ({
      ...{ id, url: id, connections: proxy.connections, accepting: core.sessions.hasShard },
      ...core.load,
    }));
    this.#announcements.push(announcement);
  }

  #startShard(id: string) {
    const { network } = this;
    const settings = this.#settings;
    const registry = this.#counted(this.#registry);
    const stores = this.#countedStores();
    const send = (to, message) => network.send(id, to, message);
    const scheduler = new Scheduler({
      ...{ id, settings, clock: this.#clock, toPeer: send, toProxy: send },
      features: (clock) => shardFeatures({ settings, clock, meter: NO_METER, log: SILENT_LOG, stores }),
      phaseDone() {},
      tickDone() {},
      stalled() {},
    });
    this.shards.set(id, scheduler);
    const endOf = (shard) => ({ id: shard, events: this.shards.get(shard).peerEvents, sends: ShardToShard });
    watchMembers(registry, 'shard', (shards) => {
      for (const other of shards)
        if (other.id < id && !network.has(id, other.id)) network.connect('peer', endOf(id), endOf(other.id));
    });
    keepAnnounced(registry, 'shard', () => ({ ...scheduler.load, id, address: id, geometry: 'plane', k: settings.k }));
  }

  #startAllocator() {
    const registry = this.#counted(this.#registry);
    const ledger = new ProxyLedger();
    this.#ledgers.push(ledger);
    this.#proxyWatches.push(watchReports(registry, 'proxy', (reports) => ledger.update(reports)));
    watchReports(registry, 'shard', () => {});
  }

  #startDispatcher() {
    const registry = this.#counted(this.#registry);
    keepAnnounced(registry, 'dispatcher', () => ({ id: 'dispatcher', address: 'dispatcher' }));
    watchReports(registry, 'shard', (reports) => {
      this.#reports = reports;
      void registry.holdLease('dispatcher', 'dispatcher', 2000);
      for (const order of this.planner?.plan(reports, this.time.nowMs) ?? []) {
        this.network.countCall();
        this.shards
          .get(order.shard.id)
          .run((shard) => (order.kind === 'split' ? shard.split(order.to.id) : shard.merge()));
      }
    });
  }

  #countedStores() {
    return { get: (kind) => this.#counted(this.#stores.get(kind)) };
  }

  /** One process's connection to the registry or a store. */
  #counted(target) {
    const { redis } = this;
    const get = (_, name) => {
      if (LOCAL.includes(name)) return target[name];
      return async (...args) => {
        const result = await target[name](...args);
        redis.calls++;
        redis.bytes += JSON.stringify([args, result]).length;
        return result;
      };
    };
    return new Proxy({}, { get });
  }
}
