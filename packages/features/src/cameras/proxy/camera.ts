import { type Area, ByteWriter, CloseCode, replyRecord } from '@kiwano/protocol';
import { inSteps, type Outlet, UnionWriter, withSeam } from '@kiwano/proxy-core';
import type { Clock, Settings } from '@kiwano/runtime/pure';
import type { CameraUpdate, Viewer } from '../messages.pb.ts';
import { leastRankWithin, shareFrom } from '../ranks.ts';
import type { CameraLink } from './camera-link.ts';
import { CameraView } from './camera-view.ts';
import { Sampler } from './sampler.ts';
import { type CameraRequest, Subscriptions } from './subscriptions.ts';

interface Parts {
  settings: Settings;
  clock: Clock;
  links: Map<string, CameraLink>;
  /** Positive, and not used again for a long time. */
  newKey(): number;
}

export interface CameraTerms {
  space: string;
  /** Absent for a trusted camera. */
  viewer?: Viewer;
  /** The `toldRank` of the camera that it replaces on its connection. */
  toldRank?: number;
}

const out = new ByteWriter(4096);

/**
 * Merges the streams of the shards whose zones meet an area into one view. It holds only the latest values, so a
 * client that is behind gets no updates until it has caught up, and then one with all that changed.
 */
export class Camera {
  readonly space: string;
  /** The sample that its client was last told of. */
  toldRank: number;
  readonly #parts: Parts;
  readonly #outlet: Outlet;
  readonly #view = new CameraView();
  readonly #subscriptions: Subscriptions;
  readonly #writer: UnionWriter;
  readonly #sampler: Sampler;
  #request: CameraRequest;
  /** The version of the last move, until every shard has answered it. */
  #movedIn: number | undefined;
  /** The version that last changed the sample. A shard cuts a sample short also for an area that has moved on since. */
  #rankedIn = 1;
  /** The shards that have had their tick since the last update. */
  readonly #heard = new Set<CameraLink>();
  /** The first update waits for all shards, or a camera that reconnects would see avatars go and come back. */
  #firstByMs: number | undefined;
  #stalledSinceMs: number | undefined;

  constructor(parts: Parts, outlet: Outlet, area: Area, { space, viewer, toldRank = 0 }: CameraTerms) {
    const limit = parts.settings.maxWatched;
    this.space = space;
    this.toldRank = toldRank;
    this.#parts = parts;
    this.#outlet = outlet;
    this.#subscriptions = new Subscriptions(this.#view, () => parts.newKey());
    this.#writer = new UnionWriter(this.#view, outlet);
    this.#sampler = new Sampler(limit);
    this.#request = { version: 1, area: this.#inSteps(area), leastRank: 0, limit, viewer };
    this.#firstByMs = this.#patientUntilMs;
    this.#view.changed = true;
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
    this.#movedIn = this.#request.version;
  }

  /** Takes a shard's report, whose zone, if it has one, is already the link's. */
  take(link: CameraLink, report: Map<number, CameraUpdate>, unixMs: number): void {
    const subscriptions = this.#subscriptions;
    const followed = subscriptions.has(link);
    subscriptions.read(link, report, unixMs, this.#patientUntilMs);
    subscriptions.follow(link, this.#request);
    if (!followed) return;
    this.#settle();
    if (this.#heard.add(link).size >= subscriptions.size) this.#send(unixMs);
  }

  lose(link: CameraLink): void {
    this.#subscriptions.end(link, this.#patientUntilMs);
  }

  /** Sends what has waited for a shard that is late, or for none. */
  flush(unixMs: number): void {
    const { settings } = this.#parts;
    const nowMs = this.#parts.clock.nowMs();
    this.#settle();
    if (this.#heard.size > 0 || this.#view.changed || this.#subscriptions.size === 0) this.#send(unixMs);
    if (this.#outlet.queuedBytes <= settings.maxQueuedBytes) this.#stalledSinceMs = undefined;
    else this.#stalledSinceMs ??= nowMs;
    if (nowMs - (this.#stalledSinceMs ?? nowMs) >= settings.maxStallMs)
      this.#outlet.close(CloseCode.tooSlow, 'the camera does not read fast enough');
  }

  end(): void {
    for (const link of this.#parts.links.values()) this.#subscriptions.end(link);
  }

  /** By then an avatar has reached its next shard, even from one that crashed, and the camera has followed. */
  get #patientUntilMs(): number {
    return this.#parts.clock.nowMs() + 3000 + 3000 / this.#parts.settings.tickHz;
  }

  #inSteps(area: Area): CameraRequest['area'] {
    return withSeam(inSteps(area), this.#parts.settings.geometry);
  }

  #change(change: Partial<CameraRequest>): void {
    this.#request = { ...this.#request, ...change, version: this.#request.version + 1 };
    if (change.leastRank !== undefined) this.#rankedIn = this.#request.version;
    this.#followAll();
  }

  #followAll(): void {
    for (const link of this.#parts.links.values()) this.#subscriptions.follow(link, this.#request);
  }

  #settle(): void {
    this.#subscriptions.findSources();
    this.#view.settle(this.#request.area, this.#parts.clock.nowMs());
  }

  /** Returns the number of avatars in the area. */
  #sample(): number {
    const { links } = this.#parts;
    const nowMs = this.#parts.clock.nowMs();
    const [sampler, view] = [this.#sampler, this.#view];
    const { counts, leastRank } = this.#subscriptions.tally(this.#rankedIn);
    const moved = this.#movedIn !== undefined && this.#subscriptions.answered(this.#movedIn);
    if (moved) this.#movedIn = undefined;
    view.setPerformers([...links.values()].flatMap(({ zone }) => zone?.performers ?? []));
    sampler.narrow(leastRank, nowMs);
    sampler.widen(counts, moved, nowMs);
    // The shards' counts can have one who is changing shards twice, and the view cannot.
    if (view.ids.length > this.#request.limit)
      sampler.narrow(leastRankWithin(view.countByRank(), this.#request.limit), nowMs);
    view.setLeastRank(sampler.leastRank);
    if (sampler.leastRank !== this.#request.leastRank) this.#change({ leastRank: sampler.leastRank });
    return counts.reduce((sum, count) => sum + count, 0);
  }

  #send(unixMs: number): void {
    const { settings, links } = this.#parts;
    const nowMs = this.#parts.clock.nowMs();
    this.#heard.clear();
    const total = this.#sample();
    if (this.#firstByMs !== undefined && nowMs < this.#firstByMs) {
      if (!this.#subscriptions.answered(1) || [...links.values()].some(({ zone }) => !zone)) return;
    }
    this.#firstByMs = undefined;
    if (this.#outlet.queuedBytes > settings.maxQueuedBytes) return;
    const { leastRank } = this.#sampler;
    out.length = 0;
    if (leastRank !== this.toldRank) out.raw(replyRecord({ type: 'sample', share: shareFrom(leastRank), total }));
    this.toldRank = leastRank;
    const before = out.length;
    if (this.#view.changed) this.#writer.write(out, unixMs);
    // A camera in another space may go on from here.
    if (out.length > before) this.#outlet.unixMs = Math.max(this.#outlet.unixMs, unixMs);
    if (out.length > 0) this.#outlet.write(out.view());
  }
}
