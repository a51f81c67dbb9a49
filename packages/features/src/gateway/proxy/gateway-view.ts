import { type ByteReader, CloseCode } from '@kiwano/protocol';
import { type Outlet, type ProxyContext, ShardView, Union, UnionWriter, type ViewChannel } from '@kiwano/proxy-core';
import type { Clock, Settings, Timer } from '@kiwano/runtime/pure';
import type { Outbox } from './outbox.ts';

/** A shard that has had no news for this many ticks is not waited for. */
const QUIET_TICKS = 3;

/** No leave waits longer for an avatar that is between shards. */
const MAX_HOLD_MS = 3000;

/**
 * Decides when a gateway gets its update: when every shard of its avatars has had its tick, or half a tick after the
 * first of them. While the gateway is behind it gets none, and the changes merge in the union.
 */
export class GatewayView implements ViewChannel {
  readonly shared = true;
  /** Only the first update has `reset`. */
  resets = 0;
  closed = false;
  readonly union: Union = new Union(() => this.#clock.nowMs());
  readonly #views = new Map<string, ShardView>();
  #lastView = 0;
  /** The avatars that are between shards, and since when, oldest first. Whoever was lost since may be theirs. */
  readonly #betweenShards = new Map<unknown, number>();
  readonly #writer: UnionWriter;
  readonly #settings: Settings;
  readonly #clock: Clock;
  readonly #outlet: Outlet;
  readonly #outbox: Outbox;
  readonly #tickMs: number;
  readonly #timer: Timer;
  /** When each shard was last heard, and which have been since the last update. */
  readonly #heardAtMs = new Map<string, number>();
  readonly #heard = new Set<string>();
  #patience: Timer | undefined;
  #unixMs = 0;
  #answers: (() => void)[] = [];
  readonly #onSent: (() => void)[] = [];
  #stalledSinceMs: number | undefined;
  /** The first update waits for so many avatars, or a resumed gateway would see its neighbors go and come back. */
  #awaited: number;
  readonly #awaitedUntilMs: number;

  constructor(
    { settings, clock }: Pick<ProxyContext, 'settings' | 'clock'>,
    outlet: Outlet,
    outbox: Outbox,
    resuming: number,
  ) {
    this.#settings = settings;
    this.#clock = clock;
    this.#outlet = outlet;
    this.#outbox = outbox;
    this.#writer = new UnionWriter(this.union, outlet);
    this.#tickMs = 1000 / settings.tickHz;
    this.#awaited = resuming;
    this.#awaitedUntilMs = this.#clock.nowMs() + settings.resumeGraceMs;
    this.union.changed = true;
    this.#timer = clock.every(this.#tickMs, () => this.#tend());
  }

  get behind(): boolean {
    return this.#outlet.queuedBytes > this.#settings.maxQueuedBytes;
  }

  show(record: Uint8Array): void {
    this.#outbox.sendUpdate((out) => out.raw(record));
  }

  takeUnion(shard: string, update: ByteReader, unixMs: number): void {
    // An update, and the answers behind it, are of one tick. Avatars count as arrived before their views are read here.
    if (this.#patience && unixMs - this.#unixMs > this.#tickMs / 2) this.#send({ withLosses: false });
    const view = this.#views.get(shard) ?? new ShardView(++this.#lastView, this.union);
    view.read(update, unixMs);
    if (view.length > 0) this.#views.set(shard, view);
    else this.#views.delete(shard);
    if (unixMs > this.#unixMs) this.#unixMs = unixMs;
    this.#heard.add(shard);
    this.#heardAtMs.set(shard, this.#clock.nowMs());
    this.#patience ??= this.#clock.after(this.#tickMs / 2, () => this.#send());
    // By then the rest of the shard's batch has been read.
    if (this.#heard.size === this.#heardAtMs.size) queueMicrotask(() => this.#patience && this.#send());
  }

  loseUnion(shard: string): void {
    this.#views.get(shard)?.clear();
    this.#views.delete(shard);
  }

  departed(avatar: unknown): void {
    if (!this.#betweenShards.has(avatar)) this.#betweenShards.set(avatar, this.#clock.nowMs());
  }

  arrived(avatar: unknown): void {
    this.#betweenShards.delete(avatar);
  }

  /** An avatar has its first view, or will never have one. */
  settled(): void {
    this.#awaited--;
  }

  /** Puts off a message, or an answer about views, until the update that is under way has gone. */
  afterUpdate(answer: () => void): void {
    if (this.#patience) this.#answers.push(answer);
    else answer();
  }

  /** Resolves once all that has been put off so far is written, or never will be. */
  sent(): Promise<void> {
    return new Promise((resolve) => {
      this.#onSent.push(resolve);
      this.afterUpdate(() => {
        this.#outbox.flush();
        this.#onSent.shift()?.();
      });
    });
  }

  stop(): void {
    for (const resolve of this.#onSent.splice(0)) resolve();
    this.closed = true;
    this.#timer.cancel();
    this.#patience?.cancel();
    this.#patience = undefined;
  }

  #tend(): void {
    const nowMs = this.#clock.nowMs();
    for (const [shard, atMs] of this.#heardAtMs)
      if (nowMs - atMs > QUIET_TICKS * this.#tickMs && !this.#heard.has(shard)) this.#heardAtMs.delete(shard);
    this.union.expire(nowMs);
    if (this.#heardAtMs.size === 0) {
      this.#unixMs = this.#clock.unixMs();
      this.#send();
    }
    if (!this.behind) this.#stalledSinceMs = undefined;
    else this.#stalledSinceMs ??= nowMs;
    if (nowMs - (this.#stalledSinceMs ?? nowMs) >= this.#settings.maxStallMs)
      this.#outlet.close(CloseCode.tooSlow, 'the gateway does not read fast enough');
  }

  #send({ withLosses } = { withLosses: true }): void {
    const { union } = this;
    this.#patience?.cancel();
    this.#patience = undefined;
    this.#heard.clear();
    const [betweenSinceMs = Infinity] = this.#betweenShards.values();
    if (withLosses) union.confirmLosses(Math.max(betweenSinceMs, this.#clock.nowMs() - MAX_HOLD_MS));
    const waiting = this.#awaited > 0 && this.#clock.nowMs() < this.#awaitedUntilMs;
    if (!waiting && !this.behind) {
      this.#stalledSinceMs = undefined;
      if (union.needsSources) for (const view of this.#views.values()) view.offer(this.#settings.hopHz !== undefined);
      union.needsSources = false;
      if (union.changed) this.#outbox.sendUpdate((out) => this.#writer.write(out, this.#unixMs));
      this.resets = 1;
    }
    for (const answer of this.#answers.splice(0)) answer();
  }
}
