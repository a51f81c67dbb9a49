import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '@kiwano/runtime/testing';
import { Redis } from 'ioredis';
import { PrivateRedis, type RedisSetup, type TestRedis } from './private-redis.ts';

const PRIMARIES = 3;
const SLOTS = 16_384;
const WAIT_LIMIT_MS = 60_000;

/** No failover happens unless a test asks for one, however starved the machine is. */
const CONFIG = ['cluster-enabled yes', 'cluster-node-timeout 120000', 'repl-diskless-sync-delay 0'];

async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadlineMs = performance.now() + WAIT_LIMIT_MS;
  while (!(await holds())) {
    if (performance.now() > deadlineMs) throw new Error(`the cluster did not get to this: ${what}`);
    await sleep(50);
  }
}

/** A Redis Cluster of one test's own: three primaries, and with `replicas` one replica of each. */
export class PrivateCluster implements TestRedis {
  readonly primaries: PrivateRedis[] = [];
  /** Of the primary at the same index. */
  readonly replicas: (PrivateRedis | undefined)[] = [];
  readonly #clients = new Map<PrivateRedis, Redis>();

  /** Takes about three seconds, since a primary serves nothing in its first two. */
  static async start({ replicas, ...setup }: RedisSetup & { replicas?: boolean } = {}): Promise<PrivateCluster> {
    const cluster = new PrivateCluster();
    await cluster.#form(setup, replicas ? 2 * PRIMARIES : PRIMARIES).catch(async (error: unknown) => {
      await cluster.stop();
      throw error;
    });
    return cluster;
  }

  get url(): string {
    return this.primaries[0].url;
  }

  /** To spread into the options of a registry or a store. */
  get access(): { url: string; cluster: { others: string[] } } {
    return { url: this.url, cluster: { others: this.primaries.slice(1).map(({ port }) => `127.0.0.1:${port}`) } };
  }

  /** For a role, beside `--redis`. */
  get flags(): string[] {
    return ['--redis-cluster', '--redis-cluster-nodes', this.access.cluster.others.join(',')];
  }

  /** A plain connection to one node. */
  client(node: PrivateRedis): Redis {
    return this.#clients.get(node) as Redis;
  }

  /** The keys on each primary. */
  keys(pattern: string = '*'): Promise<string[][]> {
    return Promise.all(this.primaries.map((node) => this.client(node).keys(pattern)));
  }

  /** Kills a primary once its replica has what was written before this call, and promotes the replica. */
  async failOver(index: number): Promise<void> {
    const [primary, replica] = [this.primaries[index], this.replicas[index] as PrivateRedis];
    const offsetOf = async (node: PrivateRedis): Promise<number> =>
      Number(/master_repl_offset:(\d+)/.exec(await this.client(node).info('replication'))?.[1]);
    const written = await offsetOf(primary);
    await until('the replica has caught up', async () => (await offsetOf(replica)) >= written);
    this.client(primary).disconnect();
    this.#clients.delete(primary);
    await primary.stop();
    await this.client(replica).cluster('FAILOVER', 'TAKEOVER');
    this.primaries[index] = replica;
    this.replicas[index] = undefined;
    await this.#everywhere('the replica is a primary', async (client) =>
      (await client.cluster('SLOTS')).every(([, , owner]) => owner[1] !== primary.port),
    );
  }

  /** Moves each slot that has keys from one primary to another, key by key as `redis-cli` does. Gives their number. */
  async reshard(from: number, to: number): Promise<number> {
    const [source, target] = [from, to].map((index) => this.client(this.primaries[index]));
    const [sourceId, targetId] = await Promise.all([source.cluster('MYID'), target.cluster('MYID')]);
    const slots = new Set(await Promise.all((await source.keys('*')).map((key) => source.cluster('KEYSLOT', key))));
    const others = this.primaries.map((node) => this.client(node)).filter((one) => one !== source && one !== target);
    for (const slot of slots) {
      await target.cluster('SETSLOT', slot, 'IMPORTING', sourceId);
      await source.cluster('SETSLOT', slot, 'MIGRATING', targetId);
      for (;;) {
        const [key] = await source.cluster('GETKEYSINSLOT', slot, 1);
        if (key === undefined) break;
        await source.call('MIGRATE', '127.0.0.1', this.primaries[to].port, key, 0, WAIT_LIMIT_MS);
      }
      for (const client of [target, source, ...others]) await client.cluster('SETSLOT', slot, 'NODE', targetId);
    }
    return slots.size;
  }

  async stop(): Promise<void> {
    for (const client of this.#clients.values()) client.disconnect();
    await Promise.all(Array.from(this.#clients.keys(), (node) => node.stop()));
  }

  async #form(setup: RedisSetup, count: number): Promise<void> {
    const nodes: { node: PrivateRedis; busPort: number; client: Redis }[] = [];
    while (nodes.length < count) nodes.push(await this.#startNode(setup, nodes.length + 1));
    const firstSlot = (index: number): number => Math.floor((index * SLOTS) / PRIMARIES);
    for (const [index, { node, client }] of nodes.entries()) {
      if (index < PRIMARIES) await client.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot(index), firstSlot(index + 1) - 1);
      (index < PRIMARIES ? this.primaries : this.replicas).push(node);
      for (const other of nodes.slice(0, index))
        await client.call('CLUSTER', 'MEET', '127.0.0.1', other.node.port, other.busPort);
    }
    await this.#everywhere('all nodes have met', async (client) => {
      const known = String(await client.cluster('NODES'));
      return known.match(/master/g)?.length === count;
    });
    for (const [index, { client }] of nodes.slice(PRIMARIES).entries()) {
      await client.cluster('REPLICATE', await nodes[index].client.cluster('MYID'));
    }
    await this.#everywhere('all nodes serve', async (client) => {
      const [state, replication] = await Promise.all([client.cluster('INFO'), client.info('replication')]);
      return state.includes('cluster_state:ok') && /role:master|master_link_status:up/.test(replication);
    });
    // A cluster names a replica to its clients only once that has replicated something.
    await this.#everywhere('all replicas are named', async (client) =>
      (await client.cluster('SLOTS')).every((range) => range.length === 2 + count / PRIMARIES),
    );
  }

  async #startNode(
    { tls, config = [] }: RedisSetup,
    epoch: number,
  ): Promise<{ node: PrivateRedis; busPort: number; client: Redis }> {
    const busPort = await freePort();
    const own = [`cluster-port ${busPort}`, 'repl-ping-replica-period 1', ...(tls ? ['tls-cluster yes'] : [])];
    const node = await (await PrivateRedis.configure({ tls, config: [...CONFIG, ...own, ...config] })).start();
    const pems = tls && { ca: readFileSync(tls.ca), cert: readFileSync(tls.cert), key: readFileSync(tls.key) };
    const client = new Redis(node.port, '127.0.0.1', {
      tls: pems && { ...pems, checkServerIdentity: () => undefined },
    });
    // A test may kill the node.
    client.on('error', () => {});
    this.#clients.set(node, client);
    await client.call('CLUSTER', 'SET-CONFIG-EPOCH', epoch);
    return { node, busPort, client };
  }

  #everywhere(what: string, holds: (client: Redis) => Promise<boolean>): Promise<void> {
    return until(what, async () => (await Promise.all(Array.from(this.#clients.values(), holds))).every(Boolean));
  }
}
