import type { StoredObject } from '../messages.pb.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';
import type { ObjectStore, TileListing } from './object-store.ts';
import { type Partition, partitionOf } from './partition.ts';
import { SharedLimits } from './shared-limits.ts';

function livesAt({ expiresAt }: StoredObject, unixMs: number): boolean {
  return expiresAt === 0 || expiresAt > unixMs;
}

/** What a store does with its partitions, wherever they are. */
export abstract class PartitionedStore implements ObjectStore {
  readonly #partitions: readonly Partition[];
  readonly #writer: Pick<Partition, 'exchange'>;

  constructor(partitions: readonly Partition[]) {
    this.#partitions = partitions;
    this.#writer = partitions.length === 1 ? partitions[0] : new SharedLimits(partitions);
  }

  get partitions(): number {
    return this.#partitions.length;
  }

  exchange(request: Exchange): Promise<ExchangeReply> {
    return this.#writer.exchange(request);
  }

  async get(id: string, space?: string): Promise<StoredObject | undefined> {
    const { objects, unixMs } = await this.#partitions[partitionOf({ id, space }, this.partitions)].get(id, space);
    return objects.find((object) => livesAt(object, unixMs));
  }

  async inTile(tile: string, limit: number): Promise<TileListing> {
    const found = await Promise.all(this.#partitions.map((partition) => partition.inTile(tile, limit)));
    const first = found
      .flatMap(({ objects, unixMs }) => objects.map((object) => ({ object, unixMs, order: object.spot + object.id })))
      .sort((a, b) => (a.order < b.order ? -1 : 1))
      .slice(0, limit);
    return {
      objects: first.flatMap(({ object, unixMs }) => (livesAt(object, unixMs) ? object : [])),
      truncated: first.length >= limit,
    };
  }

  abstract close(): Promise<void>;
}
