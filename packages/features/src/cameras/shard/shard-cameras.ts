import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import { CameraChanges, CameraReport, type ZoneCover } from '../messages.pb.ts';
import { CameraStream } from './camera-stream.ts';
import { Cover } from './cover.ts';
import { ShownAvatars } from './shown-avatars.ts';

interface Watcher {
  streams: Map<number, CameraStream>;
  toldZone: ZoneCover | undefined;
}

type Parts = Pick<ShardContext, 'time' | 'table' | 'rounder' | 'toProxy'>;

/** Tells each proxy that has cameras where this zone is, and streams to those of them that subscribe. */
export class ShardCameras implements ShardFeature {
  readonly #parts: Parts;
  readonly #watchers = new Map<string, Watcher>();
  readonly #shown: ShownAvatars;
  readonly #cover = new Cover();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#shown = new ShownAvatars(parts);
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const changes = CameraChanges.decode(payload);
    if (changes.zone === false) this.#watchers.delete(proxy);
    if (changes.zone) {
      if (this.#watchers.size === 0) this.#shown.invalidate();
      this.#watchers.set(proxy, { streams: new Map(), toldZone: undefined });
    }
    const streams = this.#watchers.get(proxy)?.streams;
    if (!streams) return;
    for (const subscription of changes.subscriptions) {
      const stream = streams.get(subscription.key);
      if (stream) stream.subscription = subscription;
      else streams.set(subscription.key, new CameraStream(this.#parts, subscription));
    }
    for (const key of changes.endedSubscriptions) streams.delete(key);
  }

  proxyDown(proxy: string): void {
    this.#watchers.delete(proxy);
  }

  renumber(newSlots: Int32Array): void {
    this.#shown.invalidate();
    for (const { streams } of this.#watchers.values()) for (const stream of streams.values()) stream.renumber(newSlots);
  }

  tick(unixMs: number): void {
    if (this.#watchers.size === 0) return;
    this.#shown.update();
    this.#cover.update(this.#shown, this.#parts.time.nowMs);
    for (const [proxy, watcher] of this.#watchers) {
      const zone = watcher.toldZone === this.#cover.zone ? undefined : this.#cover.zone;
      watcher.toldZone = this.#cover.zone;
      const updates = [...watcher.streams.values()].flatMap((stream) => stream.tick(this.#shown) ?? []);
      // Even one that says nothing is sent, as a camera's update waits for each of its shards.
      if (zone || watcher.streams.size > 0) this.#parts.toProxy(proxy, CameraReport, { updates, zone, unixMs });
    }
  }
}
