import { emptyFrameBatch, type InputBatch, type ZoneCover } from '@kiwano/rpc/messages';
import type { Extension } from '../extension.ts';
import type { ShardState } from '../shard-state.ts';
import { CameraStream } from './camera-stream.ts';
import { Cover } from './cover.ts';
import { Roll } from './roll.ts';

interface Audience {
  streams: Map<number, CameraStream>;
  toldZone: ZoneCover | undefined;
}

/** Tells each proxy that has cameras where this zone is, and streams to those of them that subscribe. */
export class Cameras implements Extension {
  readonly #shard: ShardState;
  readonly #audiences = new Map<string, Audience>();
  readonly #roll: Roll;
  readonly #cover = new Cover();

  constructor(shard: ShardState) {
    this.#shard = shard;
    this.#roll = new Roll(shard);
  }

  fromProxy(proxy: string, { lookout }: InputBatch): void {
    if (!lookout) return;
    if (lookout.zone === false) this.#audiences.delete(proxy);
    if (lookout.zone) {
      if (this.#audiences.size === 0) this.#roll.invalidate();
      this.#audiences.set(proxy, { streams: new Map(), toldZone: undefined });
    }
    const streams = this.#audiences.get(proxy)?.streams;
    if (!streams) return;
    for (const subscription of lookout.subscriptions) {
      const stream = streams.get(subscription.key);
      if (stream) stream.subscription = subscription;
      else streams.set(subscription.key, new CameraStream(this.#shard, subscription));
    }
    for (const key of lookout.endedSubscriptions) streams.delete(key);
  }

  proxyDown(proxy: string): void {
    this.#audiences.delete(proxy);
  }

  renumber(newSlots: Int32Array): void {
    this.#roll.invalidate();
    for (const { streams } of this.#audiences.values())
      for (const stream of streams.values()) stream.renumber(newSlots);
  }

  tick(unixMs: number): void {
    if (this.#audiences.size === 0) return;
    this.#roll.update();
    this.#cover.update(this.#roll, this.#shard.nowMs);
    for (const [proxy, audience] of this.#audiences) {
      const zone = audience.toldZone === this.#cover.zone ? undefined : this.#cover.zone;
      audience.toldZone = this.#cover.zone;
      const footage = [...audience.streams.values()].flatMap((stream) => stream.tick(this.#roll) ?? []);
      // Even one that says nothing is sent, as a camera's update waits for each of its shards.
      if (zone || audience.streams.size > 0)
        this.#shard.output.toProxy(proxy, { ...emptyFrameBatch(), unixMs, lookout: { footage, zone } });
    }
  }
}
