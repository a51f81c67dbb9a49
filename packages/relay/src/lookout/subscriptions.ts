import { ByteReader } from '@kiwano/protocol';
import { addToRank, areaMeets, type Footage, type Subscription } from '@kiwano/rpc/messages';
import { ShardView } from '../union/shard-view.ts';
import type { Picture } from './picture.ts';
import type { Station } from './station.ts';

/** What a camera asks of each of its shards. */
export type Wish = Omit<Subscription, 'key'> & { area: NonNullable<Subscription['area']> };

interface Line {
  key: number;
  view: ShardView;
  askedVersion: number;
  last: Footage | undefined;
}

/** The shards that one camera follows, and what each last said. */
export class Subscriptions {
  readonly #picture: Picture;
  readonly #newKey: () => number;
  readonly #lines = new Map<Station, Line>();

  constructor(picture: Picture, newKey: () => number) {
    this.#picture = picture;
    this.#newKey = newKey;
  }

  get size(): number {
    return this.#lines.size;
  }

  has(station: Station): boolean {
    return this.#lines.has(station);
  }

  /** Subscribes, unsubscribes or passes on a change, as the shard's zone demands. */
  follow(station: Station, wish: Wish): void {
    const { zone } = station;
    if (!zone || (zone.performers.length === 0 && !zone.boxes.some((box) => areaMeets(wish.area, box)))) {
      this.end(station);
      return;
    }
    const line = this.#lines.get(station) ?? this.#begin(station);
    if (line.askedVersion !== wish.version) station.subscriptions.set(line.key, { ...wish, key: line.key });
    line.askedVersion = wish.version;
  }

  /** With `holdUntilMs`, its avatars are expected on other shards. */
  end(station: Station, holdUntilMs?: number): void {
    const line = this.#lines.get(station);
    if (!line) return;
    if (holdUntilMs !== undefined) for (const id of line.view.ids) this.#picture.hold(id, holdUntilMs);
    line.view.clear();
    this.#lines.delete(station);
    station.subscriptions.delete(line.key);
    station.endedSubscriptions.push(line.key);
  }

  /** Takes its own part of a shard's report, which has none for a subscription that began later. */
  read(station: Station, report: Map<number, Footage>, holdUntilMs: number): void {
    const line = this.#lines.get(station);
    const footage = line && report.get(line.key);
    if (!footage) return;
    for (const id of footage.handedOver) this.#picture.hold(id, holdUntilMs);
    line.view.read(new ByteReader(footage.update));
    line.last = footage;
  }

  /** Has each avatar followed through a shard that still lists it. */
  findSources(): void {
    if (this.#picture.needsSources) for (const { view } of this.#lines.values()) view.offer(false);
    this.#picture.needsSources = false;
  }

  /** Whether every shard has answered this version of the wish, or a later one. */
  answered(version: number): boolean {
    return [...this.#lines.values()].every(({ last }) => last && last.version >= version);
  }

  /** The avatars in the area by rank, and the least rank from which on no shard has had to leave any out since a version. */
  tally(version: number): { counts: number[]; leastRank: number } {
    const counts: number[] = [];
    let leastRank = 0;
    for (const { last } of this.#lines.values()) {
      for (const [rank, count] of last?.counts.entries() ?? []) addToRank(counts, rank, count);
      if (last && last.version >= version) leastRank = Math.max(leastRank, last.leastRank);
    }
    return { counts, leastRank };
  }

  #begin(station: Station): Line {
    const key = this.#newKey();
    const line = { key, view: new ShardView(key, this.#picture), askedVersion: 0, last: undefined };
    this.#lines.set(station, line);
    return line;
  }
}
