import { type Area, ByteWriter, CloseCode, replyRecord } from '@kiwano/protocol';
import { type Footage, leastRankWithin, shareFrom } from '@kiwano/rpc/messages';
import type { Outlet } from '../outlet.ts';
import { UnionWriter } from '../union/union-writer.ts';
import { inSteps, withSeam } from './areas.ts';
import { Picture } from './picture.ts';
import { Sampler } from './sampler.ts';
import type { LookoutSettings } from './settings.ts';
import type { Station } from './station.ts';
import { Subscriptions, type Wish } from './subscriptions.ts';

/** What all cameras of a proxy share. */
export interface Studio {
  readonly settings: LookoutSettings;
  readonly stations: Map<string, Station>;
  nowMs: number;
  /** Positive, and not used again for a long time. */
  newKey(): number;
}

const out = new ByteWriter(4096);

/**
 * Merges the streams of the shards whose zones meet an area into one view. It holds only the latest values, so a
 * client that is behind gets no updates until it has caught up, and then one with all that changed.
 */
export class Camera {
  readonly #studio: Studio;
  readonly #outlet: Outlet;
  readonly #picture = new Picture();
  readonly #subscriptions: Subscriptions;
  readonly #writer: UnionWriter;
  readonly #sampler: Sampler;
  #wish: Wish;
  /** The version of the last move, until every shard has answered it. */
  #movedIn: number | undefined;
  /** The version that last changed the sample. A shard cuts a sample short also for an area that has moved on since. */
  #rankedIn = 1;
  /** The shards that have had their tick since the last update. */
  readonly #heard = new Set<Station>();
  /** The first update waits for all shards, or a camera that reconnects would see avatars go and come back. */
  #firstByMs: number | undefined;
  #toldRank = 0;
  #stalledSinceMs: number | undefined;

  constructor(studio: Studio, outlet: Outlet, area: Area) {
    const limit = studio.settings.maxWatched;
    this.#studio = studio;
    this.#outlet = outlet;
    this.#subscriptions = new Subscriptions(this.#picture, () => studio.newKey());
    this.#writer = new UnionWriter(this.#picture, outlet.unixMs);
    this.#sampler = new Sampler(limit);
    this.#wish = { version: 1, area: this.#inSteps(area), leastRank: 0, limit };
    this.#firstByMs = this.#patientUntilMs;
    this.#picture.changed = true;
    this.#followAll();
  }

  /** The shards that it is subscribed to. */
  get shards(): number {
    return this.#subscriptions.size;
  }

  get sampled(): boolean {
    return this.#sampler.leastRank > 0;
  }

  move(area: Area): void {
    this.#change({ area: this.#inSteps(area) });
    this.#movedIn = this.#wish.version;
  }

  /** Takes a shard's report, whose zone, if it has one, is already the station's. */
  take(station: Station, report: Map<number, Footage>, unixMs: number): void {
    const subscriptions = this.#subscriptions;
    const followed = subscriptions.has(station);
    subscriptions.read(station, report, this.#patientUntilMs);
    subscriptions.follow(station, this.#wish);
    if (!followed) return;
    this.#settle();
    if (this.#heard.add(station).size >= subscriptions.size) this.#send(unixMs);
  }

  lose(station: Station): void {
    this.#subscriptions.end(station, this.#patientUntilMs);
  }

  /** Sends what has waited for a shard that is late, or for none. */
  flush(unixMs: number): void {
    const { settings, nowMs } = this.#studio;
    this.#settle();
    if (this.#heard.size > 0 || this.#picture.changed || this.#subscriptions.size === 0) this.#send(unixMs);
    if (this.#outlet.queuedBytes <= settings.maxQueuedBytes) this.#stalledSinceMs = undefined;
    else this.#stalledSinceMs ??= nowMs;
    if (nowMs - (this.#stalledSinceMs ?? nowMs) >= settings.maxStallMs)
      this.#outlet.close(CloseCode.tooSlow, 'the camera does not read fast enough');
  }

  end(): void {
    for (const station of this.#studio.stations.values()) this.#subscriptions.end(station);
  }

  /** By then an avatar has reached its next shard, even from one that crashed, and the camera has followed. */
  get #patientUntilMs(): number {
    return this.#studio.nowMs + 3000 + 3000 / this.#studio.settings.tickHz;
  }

  #inSteps(area: Area): Wish['area'] {
    return withSeam(inSteps(area), this.#studio.settings.geometry);
  }

  #change(change: Partial<Wish>): void {
    this.#wish = { ...this.#wish, ...change, version: this.#wish.version + 1 };
    if (change.leastRank !== undefined) this.#rankedIn = this.#wish.version;
    this.#followAll();
  }

  #followAll(): void {
    for (const station of this.#studio.stations.values()) this.#subscriptions.follow(station, this.#wish);
  }

  #settle(): void {
    this.#subscriptions.findSources();
    this.#picture.settle(this.#wish.area, this.#studio.nowMs);
  }

  /** Returns the number of avatars in the area. */
  #sample(): number {
    const { nowMs, stations } = this.#studio;
    const [sampler, picture] = [this.#sampler, this.#picture];
    const { counts, leastRank } = this.#subscriptions.tally(this.#rankedIn);
    const moved = this.#movedIn !== undefined && this.#subscriptions.answered(this.#movedIn);
    if (moved) this.#movedIn = undefined;
    picture.setPerformers([...stations.values()].flatMap(({ zone }) => zone?.performers ?? []));
    sampler.narrow(leastRank, nowMs);
    sampler.widen(counts, moved, nowMs);
    // The shards' counts can have one who is changing shards twice, and the picture cannot.
    if (picture.ids.length > this.#wish.limit)
      sampler.narrow(leastRankWithin(picture.countByRank(), this.#wish.limit), nowMs);
    picture.setLeastRank(sampler.leastRank);
    if (sampler.leastRank !== this.#wish.leastRank) this.#change({ leastRank: sampler.leastRank });
    return counts.reduce((sum, count) => sum + count, 0);
  }

  #send(unixMs: number): void {
    const { settings, stations, nowMs } = this.#studio;
    this.#heard.clear();
    const total = this.#sample();
    if (this.#firstByMs !== undefined && nowMs < this.#firstByMs) {
      if (!this.#subscriptions.answered(1) || [...stations.values()].some(({ zone }) => !zone)) return;
    }
    this.#firstByMs = undefined;
    if (this.#outlet.queuedBytes > settings.maxQueuedBytes) return;
    const { leastRank } = this.#sampler;
    out.length = 0;
    if (leastRank !== this.#toldRank) out.raw(replyRecord({ type: 'sample', share: shareFrom(leastRank), total }));
    this.#toldRank = leastRank;
    if (this.#picture.changed) this.#writer.write(out, unixMs);
    if (out.length > 0) this.#outlet.write(out.view());
  }
}
