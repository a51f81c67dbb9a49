import { placeKey } from '@kiwano/geometry';
import { toSteps } from '@kiwano/protocol';

type Crowd = { x: Float64Array; y: Float64Array; count: number };

/** One in so many of the crowd is there first. */
export const FIRST_EVERY = 50;

/**
 * Where a fleet starts from. Splits from one shard to 91, and the balancing after them, take minutes, and here a tick
 * of a million avatars takes seconds. So the zones are cut beforehand, and each proxy starts with a few players.
 */
export class Start {
  /** The crowd's indices, with the first ones at even steps through every zone. */
  readonly order: number[];
  readonly #crowd: Crowd;
  readonly #zoneAt: (x: number, y: number) => number;
  /** The least key of each proxy's equal share. */
  readonly #firstKeys: string[];

  constructor(crowd: Crowd, shards: number, proxies: number) {
    const all = Array.from({ length: crowd.count }, (_, index) => index);
    const first = new Set<number>();
    this.#crowd = crowd;
    this.#zoneAt = this.#cut(all, 0, shards, first);
    this.order = [...first, ...all.filter((index) => !first.has(index))];
    const keys = Array.from(first, (index) => this.#keyOf(index)).sort();
    this.#firstKeys = Array.from({ length: proxies }, (_, proxy) => keys[Math.floor((proxy * keys.length) / proxies)]);
  }

  /** For each x and y, the number of its shard. */
  zonesOf(coordinates: number[]) {
    return Array.from({ length: coordinates.length / 2 }, (_, at) =>
      this.#zoneAt(coordinates[2 * at], coordinates[2 * at + 1]),
    );
  }

  proxyOf(index: number) {
    const key = this.#keyOf(index);
    return Math.max(
      0,
      this.#firstKeys.findLastIndex((first) => first <= key),
    );
  }

  #keyOf(index: number) {
    return placeKey('default', { x: toSteps(this.#crowd.x[index]), y: toSteps(this.#crowd.y[index]) });
  }

  /** As a split does: across the direction in which the avatars spread most. */
  #cut(indices: number[], firstShard: number, shards: number, first: Set<number>) {
    if (shards === 1) {
      for (let at = 0; at < indices.length; at += FIRST_EVERY) first.add(indices[at]);
      return () => firstShard;
    }
    const spread = (values: Float64Array) => {
      const mean = indices.reduce((sum, index) => sum + values[index], 0) / indices.length;
      return indices.reduce((sum, index) => sum + (values[index] - mean) ** 2, 0);
    };
    const alongX = spread(this.#crowd.x) >= spread(this.#crowd.y);
    const values = alongX ? this.#crowd.x : this.#crowd.y;
    const sorted = indices.toSorted((a, b) => values[a] - values[b]);
    const lowShards = shards >> 1;
    const middle = Math.floor((sorted.length * lowShards) / shards);
    const bound = values[sorted[middle]];
    const low = this.#cut(sorted.slice(0, middle), firstShard, lowShards, first);
    const high = this.#cut(sorted.slice(middle), firstShard + lowShards, shards - lowShards, first);
    return (x: number, y: number) => ((alongX ? x : y) < bound ? low(x, y) : high(x, y));
  }
}
