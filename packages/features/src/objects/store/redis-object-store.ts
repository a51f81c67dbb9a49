import type { Geometry } from '@kiwano/geometry';
import { type OutageLog, type RedisAccess, RedisKeys, RedisLink } from '@kiwano/registry';
import { fullIdOf } from '../names.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';
import { OBJECT_SCRIPTS } from './object-scripts.ts';
import { ObjectStoreMismatchError } from './object-store.ts';
import { CLUSTER_PARTITIONS } from './partition.ts';
import { PartitionedStore } from './partitioned-store.ts';
import { type KeptObject, pairs, readRecord } from './records.ts';
import { type ImportResult, RedisImports } from './redis-imports.ts';
import { type ObjectScript, RedisPartition } from './redis-partition.ts';

/**
 * A world's objects in Redis: one partition on one Redis, and several on a cluster. It has a connection of its own, so
 * that a large tile holds up no join.
 */
export class RedisObjectStore extends PartitionedStore {
  readonly link: RedisLink<ObjectScript>;
  readonly #partitions: RedisPartition[];
  readonly #imports: RedisImports;
  /** Whether all partitions have been found to suit this store. One that was never written suits any. */
  #suits: boolean;
  #settling = false;

  constructor(options: RedisAccess & { world: string; geometry?: Geometry; log: OutageLog }) {
    const link = new RedisLink(options, options.log, OBJECT_SCRIPTS);
    const keys = new RedisKeys(options);
    const world = { link, keys, name: options.world, geometry: options.geometry ?? '' } as const;
    const partitions = Array.from({ length: keys.parts(CLUSTER_PARTITIONS) }, (_, at) => new RedisPartition(world, at));
    super(partitions);
    this.link = link;
    this.#partitions = partitions;
    this.#imports = new RedisImports(partitions, world.geometry);
    this.#suits = partitions.length === 1;
  }

  /** As Redis last had it. */
  get geometry(): Geometry | undefined {
    return this.#partitions.find(({ geometry }) => geometry)?.geometry;
  }

  /** As Redis last had it. */
  get format(): number {
    return Math.max(...this.#partitions.map(({ format }) => format));
  }

  override async exchange(request: Exchange): Promise<ExchangeReply> {
    try {
      if (!this.#suits && request.writes.length + request.tiles.length > 0) await this.#readHeads();
      return await super.exchange(request);
    } catch (error) {
      if (error instanceof ObjectStoreMismatchError) this.#suits = this.partitions === 1;
      throw error;
    } finally {
      if (request.since !== undefined && !request.partition) void this.#settleImport();
    }
  }

  /** Each object that exists throughout comes exactly once. There is at least one batch. */
  async *scan(): AsyncGenerator<KeptObject[]> {
    await this.#readHeads();
    if (this.#partitions[0].importRecord) await this.#imports.settle().then(() => this.#readHeads());
    for (const partition of this.#partitions) {
      const seen = new Set<string>();
      let cursor = '0';
      do {
        const [next, found] = await partition.run<[string, string[]]>('scanObjects', [cursor]);
        yield pairs(found, readRecord).filter((object) => !seen.has(fullIdOf(object)) && seen.add(fullIdOf(object)));
        cursor = next;
      } while (cursor !== '0');
    }
  }

  /** Stores all of them, or none. Ids do not repeat within a space, and versions are given anew. */
  import(batches: Iterable<KeptObject[]>, replace: boolean): Promise<ImportResult> {
    return this.#imports.run(batches, replace);
  }

  async close(): Promise<void> {
    this.link.close();
  }

  async #readHeads(): Promise<void> {
    await Promise.all(this.#partitions.map((partition) => partition.count([])));
    this.#suits = true;
  }

  async #settleImport(): Promise<void> {
    if (this.#settling || !this.#partitions[0].importRecord) return;
    this.#settling = true;
    // The next poll tries again, and reports what fails.
    await this.#imports.settle().catch(() => {});
    this.#settling = false;
  }
}
