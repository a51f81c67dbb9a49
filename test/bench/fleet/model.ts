import { HopSearch, offsetPoints, shapeOf } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';
import { Planner } from '@kiwano/shard-core';
import { cpuMs, sameSet } from '../../support/lockstep.ts';
import { mean, sum, TICK_MS } from '../measure.ts';
import { Clients } from './clients.ts';
import { nameOf, Roles } from './roles.ts';
import { FIRST_EVERY, Start } from './start.ts';

/** The clients send their moves this long after a tick, by when every shard has had it, and between a proxy's two flushes. */
const [MOVES_AT_MS, LATE_MOVES_AT_MS] = [30, 85];
/** Those of the time between the two flushes. */
const LATE_MOVES_MS = 16;
/** In the first rest each proxy finds its home, and closes the link that it began with. */
const [FIRST_REST_MS, FILL_MS, LAST_REST_MS] = [8000, 2000, 1500];
const CHECKED_AVATARS = 10_000;

export interface Size {
  avatars: number;
  shards: number;
  proxies: number;
  linkAllUpTo?: number;
}

/** A whole fleet and its crowd in one process. */
export class FleetModel {
  readonly size: Size;
  readonly roles: Roles;
  readonly clients: Clients;

  constructor(size: Size) {
    const { avatars, ...roles } = size;
    this.size = size;
    // The crowd arrives much faster than a real one, which the throttle would only draw out.
    this.roles = new Roles({ ...roles, joinsPerSecond: 1e6 });
    this.clients = new Clients(this.roles, avatars);
  }

  /** From one shard, by the dispatcher's splits. */
  async grow(joinMs: number, restMs: number) {
    const { avatars, shards } = this.size;
    await this.roles.time.run(1000 + MOVES_AT_MS);
    this.roles.planner = new Planner({ splitAt: Math.floor(avatars / shards) });
    await this.#fill(joinMs);
    await this.run(restMs);
  }

  /** From zones that are cut beforehand. The allocators deal all but the first players. */
  async start() {
    const { clients, roles, size } = this;
    const start = new Start(clients.crowd, size.shards, size.proxies);
    await roles.time.run(1000 + MOVES_AT_MS);
    roles.route = (coordinates) => start.zonesOf(coordinates).map((zone) => nameOf('shard', zone));
    clients.queue = start.order;
    clients.join(Math.floor(clients.crowd.count / FIRST_EVERY), (index) => nameOf('proxy', start.proxyOf(index)));
    await this.run(FIRST_REST_MS);
    await this.#fill(FILL_MS);
    roles.route = undefined;
    await this.run(LAST_REST_MS);
  }

  /** The crowd grows by the same factor in each tick: far faster than proxies would admit it, or report on it. */
  async #fill(forMs: number) {
    for (let ticks = forMs / TICK_MS; ticks > 0; ticks--) {
      const { count } = this.clients;
      this.clients.join(Math.round((count || 1) * (this.size.avatars / (count || 1)) ** (1 / ticks)) - count);
      await this.run(TICK_MS, true);
    }
  }

  /** With `reporting`, the allocators hear from every proxy after each tick. */
  async run(forMs: number, reporting = false) {
    for (let ranMs = 0; ranMs < forMs; ranMs += TICK_MS) {
      this.clients.step(TICK_MS - LATE_MOVES_MS);
      this.clients.turnOver(TICK_MS);
      await this.roles.time.run(LATE_MOVES_AT_MS - MOVES_AT_MS);
      this.clients.step(LATE_MOVES_MS);
      const endMs = this.roles.time.nowMs + TICK_MS - LATE_MOVES_AT_MS + MOVES_AT_MS;
      await this.roles.time.run(TICK_MS - LATE_MOVES_AT_MS + MOVES_AT_MS / 2);
      if (reporting) await this.roles.report();
      await this.roles.time.run(endMs - this.roles.time.nowMs);
    }
  }

  /** What a span costs, each an avatar a second. */
  async measure(forMs: number) {
    const { network, redis } = this.roles;
    const read = () => ({
      ...network.counts(),
      redisCalls: redis.calls,
      redisBytes: redis.bytes,
      relocations: this.clients.relocations,
      microseconds: 1000 * (cpuMs() - this.clients.ownMs),
    });
    const before = read();
    await this.run(forMs);
    const perAvatar = ([name, value]) => [name, (value - before[name]) / this.clients.count / (forMs / 1000)];
    const costs = Object.fromEntries(Object.entries(read()).map(perAvatar));
    return { ...costs, messages: costs.peer + costs.proxy + costs.heartbeats + costs.calls };
  }

  shape() {
    const { shards, proxies, network } = this.roles;
    const summaries = Array.from(shards.values(), ({ shard }) => shard.summary());
    const links = Array.from(shards.keys(), (id) => network.countLinks(id, 'proxy'));
    const overMean = (loads: number[]) => Math.max(...loads) / mean(loads);
    return {
      activeShards: summaries.filter(({ hosted }) => hosted > 0).length,
      hosted: sum(summaries.map(({ hosted }) => hosted)),
      proxiesPerShard: mean(links),
      mostProxiesOfAShard: Math.max(...links),
      peersPerShard: mean(summaries.map(({ peers }) => peers)),
      shardMaxOverMean: overMean(summaries.map(({ hosted }) => hosted)),
      proxyMaxOverMean: overMean(Array.from(proxies.values(), ({ connections }) => connections)),
    };
  }

  /** Of a sample, the share whose neighbors at the last tick were those of one triangulation of all clients' positions. */
  exactShare() {
    const { crowd, online } = this.clients;
    const avatars = online.flatMap((client) =>
      client ? { id: client.id, x: toSteps(crowd.x[client.index]), y: toSteps(crowd.y[client.index]) } : [],
    );
    const graph = shapeOf('plane').createGraph();
    graph.update(offsetPoints(avatars));
    const search = new HopSearch();
    search.reserve(avatars.length);
    const stride = Math.ceil(avatars.length / CHECKED_AVATARS);
    const sample = [...avatars.keys()].filter((index) => index % stride === 0);
    const shards = Array.from(this.roles.shards.values(), ({ shard }) => shard);
    const exact = sample.filter((index) => {
      const expected = Array.from(
        search.found.subarray(1, search.byLinks(graph, index, 3)),
        (other) => avatars[other].id,
      );
      return shards.some((shard) => sameSet(shard.neighborsOf(avatars[index].id), expected));
    });
    return exact.length / sample.length;
  }
}
