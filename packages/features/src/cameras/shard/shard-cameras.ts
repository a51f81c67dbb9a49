import { DEFAULT_SPACE } from '@kiwano/protocol';
import type { ShardContext, ShardFeature } from '@kiwano/shard-core';
import { CameraChanges, CameraReport, type ZoneCover } from '../messages.pb.ts';
import { CameraStream } from './camera-stream.ts';
import { Cover } from './cover.ts';
import { ShownAvatars, type ShownSpace } from './shown-avatars.ts';

interface Watcher {
  streams: Map<number, CameraStream>;
  toldZone: ZoneCover | undefined;
}

/** A space in which some proxy has cameras, whether or not this shard hosts anybody there. */
interface WatchedSpace {
  /** By proxy. */
  watchers: Map<string, Watcher>;
  cover: Cover;
  shown?: ShownSpace;
}

type Parts = Pick<ShardContext, 'time' | 'table' | 'rounder' | 'toProxy'>;

/** Tells each proxy that has cameras in a space where this shard's zone is there, and streams to those that subscribe. */
export class ShardCameras implements ShardFeature {
  readonly #parts: Parts;
  readonly #spaces = new Map<string, WatchedSpace>();
  readonly #shown: ShownAvatars;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#shown = new ShownAvatars(parts);
  }

  fromProxy(proxy: string, payload: Uint8Array): void {
    const { space = DEFAULT_SPACE, zone, subscriptions, endedSubscriptions } = CameraChanges.decode(payload);
    if (zone === false) this.#removeWatcher(space, proxy);
    if (zone) this.#addWatcher(space, proxy);
    const streams = this.#spaces.get(space)?.watchers.get(proxy)?.streams;
    if (!streams) return;
    for (const subscription of subscriptions) {
      const stream = streams.get(subscription.key);
      if (stream) stream.subscription = subscription;
      else streams.set(subscription.key, new CameraStream(this.#parts, subscription));
    }
    for (const key of endedSubscriptions) streams.delete(key);
  }

  proxyDown(proxy: string): void {
    for (const space of this.#spaces.keys()) this.#removeWatcher(space, proxy);
  }

  renumber(newSlots: Int32Array): void {
    this.#shown.invalidate();
    for (const { watchers } of this.#spaces.values())
      for (const { streams } of watchers.values()) for (const stream of streams.values()) stream.renumber(newSlots);
  }

  tick(unixMs: number): void {
    if (this.#spaces.size === 0) return;
    this.#shown.update();
    for (const [name, watched] of this.#spaces) this.#report(name, watched, unixMs);
  }

  #report(name: string, watched: WatchedSpace, unixMs: number): void {
    if (watched.shown?.version !== this.#shown.version) watched.shown = this.#shown.inSpace(name);
    const { shown, cover, watchers } = watched;
    const space = name === DEFAULT_SPACE ? undefined : name;
    cover.update(shown, this.#parts.time.nowMs);
    for (const [proxy, watcher] of watchers) {
      const zone = watcher.toldZone === cover.zone ? undefined : cover.zone;
      watcher.toldZone = cover.zone;
      const updates = [...watcher.streams.values()].flatMap((stream) => stream.tick(shown) ?? []);
      // Even one that says nothing is sent, as a camera's update waits for each of its shards.
      if (zone || watcher.streams.size > 0) this.#parts.toProxy(proxy, CameraReport, { space, updates, zone, unixMs });
    }
  }

  #addWatcher(space: string, proxy: string): void {
    if (this.#spaces.size === 0) this.#shown.invalidate();
    const watched = this.#spaces.get(space) ?? { watchers: new Map(), cover: new Cover() };
    this.#spaces.set(space, watched);
    watched.watchers.set(proxy, { streams: new Map(), toldZone: undefined });
  }

  #removeWatcher(space: string, proxy: string): void {
    const watchers = this.#spaces.get(space)?.watchers;
    watchers?.delete(proxy);
    if (watchers?.size === 0) this.#spaces.delete(space);
  }
}
