import { areaMeets } from '@kiwano/geometry';
import { ByteReader } from '@kiwano/protocol';
import { ShardView } from '@kiwano/proxy-core';
import type { CameraUpdate, Subscription } from '../messages.pb.ts';
import { addToRank } from '../ranks.ts';
import type { CameraLink } from './camera-link.ts';
import type { CameraView } from './camera-view.ts';

/** What a camera asks of each of its shards. */
export type CameraRequest = Omit<Subscription, 'key'> & { area: NonNullable<Subscription['area']> };

interface Stream {
  key: number;
  view: ShardView;
  askedVersion: number;
  last: CameraUpdate | undefined;
}

/** The shards that one camera follows, and what each last said. */
export class Subscriptions {
  readonly #view: CameraView;
  readonly #newKey: () => number;
  readonly #streams = new Map<CameraLink, Stream>();

  constructor(view: CameraView, newKey: () => number) {
    this.#view = view;
    this.#newKey = newKey;
  }

  get size(): number {
    return this.#streams.size;
  }

  has(link: CameraLink): boolean {
    return this.#streams.has(link);
  }

  /** Subscribes, unsubscribes or passes on a change, as the shard's zone demands. */
  follow(link: CameraLink, request: CameraRequest): void {
    const { zone } = link;
    if (!zone || (zone.performers.length === 0 && !zone.boxes.some((box) => areaMeets(request.area, box)))) {
      this.end(link);
      return;
    }
    const stream = this.#streams.get(link) ?? this.#begin(link);
    if (stream.askedVersion !== request.version) link.subscriptions.set(stream.key, { ...request, key: stream.key });
    stream.askedVersion = request.version;
  }

  /** With `holdUntilMs`, its avatars are expected on other shards. */
  end(link: CameraLink, holdUntilMs?: number): void {
    const stream = this.#streams.get(link);
    if (!stream) return;
    if (holdUntilMs !== undefined) for (const id of stream.view.ids) this.#view.hold(id, holdUntilMs);
    stream.view.clear();
    this.#streams.delete(link);
    link.subscriptions.delete(stream.key);
    link.endedSubscriptions.push(stream.key);
  }

  /** Takes its own part of a shard's report, which has none for a subscription that began later. */
  read(link: CameraLink, report: Map<number, CameraUpdate>, unixMs: number, holdUntilMs: number): void {
    const stream = this.#streams.get(link);
    const update = stream && report.get(stream.key);
    if (!update) return;
    for (const id of update.handedOver) this.#view.hold(id, holdUntilMs);
    stream.view.read(new ByteReader(update.update), unixMs);
    stream.last = update;
  }

  /** Has each avatar followed through a shard that still lists it. */
  findSources(): void {
    if (this.#view.needsSources) for (const { view } of this.#streams.values()) view.offer(false);
    this.#view.needsSources = false;
  }

  /** Whether every shard has answered this version of the request, or a later one. */
  answered(version: number): boolean {
    return [...this.#streams.values()].every(({ last }) => last && last.version >= version);
  }

  /** The avatars in the area by rank, and the least rank from which on no shard has had to leave any out since a version. */
  tally(version: number): { counts: number[]; leastRank: number } {
    const counts: number[] = [];
    let leastRank = 0;
    for (const { last } of this.#streams.values()) {
      for (const [rank, count] of last?.counts.entries() ?? []) addToRank(counts, rank, count);
      if (last && last.version >= version) leastRank = Math.max(leastRank, last.leastRank);
    }
    return { counts, leastRank };
  }

  #begin(link: CameraLink): Stream {
    const key = this.#newKey();
    const stream = { key, view: new ShardView(key, this.#view), askedVersion: 0, last: undefined };
    this.#streams.set(link, stream);
    return stream;
  }
}
