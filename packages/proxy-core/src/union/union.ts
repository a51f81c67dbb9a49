import { Field } from '@kiwano/protocol';
import { RECENT_JUMP_MS } from '@kiwano/rpc/messages';
import { grown } from './grown.ts';

export const NONE = -1;
export const NO_STATE: Uint8Array = new Uint8Array(0);

/** Beside the `Field` bits. `anew` is for a `z` or `heading` that is gone, which no move can say. */
export const News = { position: 8, trusted: 16, presence: 32, anew: 64, jump: 128 } as const;

/**
 * The values of a slot, which lie together because a tick reads them from memory that has left the processor's cache.
 * Positions are in steps, `z` and `heading` may be NaN, and the time of the position is in Unix milliseconds.
 */
export const Value = { x: 0, y: 1, time: 2, sentX: 3, sentY: 4, z: 5, heading: 6, width: 7 } as const;

/** One that has just left stays in views for a tick or two, and must not come back as a stranger meanwhile. */
const Owner = { other: 0, gateway: 1, justLeft: 2 } as const;

/**
 * Everybody whom a camera, or some avatar of a gateway, sees, by slot. Shards can be a tick apart, so each is described by one
 * of them at a time, its source. It holds only the latest values, so its size does not depend on who reads them.
 */
export class Union {
  readonly ids: string[] = [];
  /** How many shards list it, with those whose loss of it is not yet confirmed. */
  viewers = new Int32Array(0);
  /** The number of the `ShardView` that is followed, or `NONE`. */
  source = new Int32Array(0);
  sourceHop = new Uint8Array(0);
  /** See `Value`. What was sent is the writer's. */
  values = new Float64Array(0);
  /** When a shard last told of a jump. */
  #jumpedAtMs = new Float64Array(0);
  readonly states: Uint8Array[] = [];
  readonly trusted: Uint8Array[] = [];
  /** What has changed since the last update. */
  news = new Uint8Array(0);
  /** Whether the client has been told of it. */
  shown = new Uint8Array(0);
  /** Those that may have to enter. */
  readonly arrivals = new Set<number>();
  changed = false;
  /** Whether somebody has no source, or may have a better one. */
  needsSources = false;
  #owner = new Uint8Array(0);
  readonly #slots = new Map<string, number>();
  readonly #free: number[] = [];
  /** Oldest first. */
  readonly #losses: { atMs: number; slots: number[] }[] = [];
  readonly #hiddenUntilMs = new Map<number, number>();
  readonly #nowMs: () => number;

  constructor(nowMs: () => number) {
    this.#nowMs = nowMs;
  }

  xOf(slot: number): number {
    return this.values[Value.width * slot + Value.x];
  }

  yOf(slot: number): number {
    return this.values[Value.width * slot + Value.y];
  }

  isWanted(slot: number): boolean {
    return this.viewers[slot] > 0 && this.#owner[slot] === Owner.other;
  }

  /** One more shard lists the avatar with this id. Returns its slot. */
  gain(id: string): number {
    const slot = this.#slotFor(id);
    if (this.viewers[slot]++ === 0) this.review(slot);
    return slot;
  }

  /** A shard lists these no more. They stay until `confirmLosses`, as their viewers may be on the way to another. */
  lose(slots: number[], source: number): void {
    if (slots.length === 0) return;
    this.#losses.push({ atMs: this.#nowMs(), slots });
    for (const slot of slots) {
      if (this.source[slot] !== source) continue;
      this.source[slot] = NONE;
      if (this.viewers[slot] > 1) this.needsSources = true;
    }
  }

  confirmLosses(beforeMs: number): void {
    while (this.#losses.length > 0 && this.#losses[0].atMs < beforeMs) {
      for (const slot of this.#losses.shift()?.slots ?? []) {
        if (--this.viewers[slot] > 0) continue;
        if (this.#owner[slot] === Owner.justLeft) this.#setOwner(slot, Owner.other);
        else this.review(slot);
      }
    }
  }

  noteJump(slot: number): void {
    this.#jumpedAtMs[slot] = this.#nowMs();
  }

  /** The new source may be on the other side of a jump. */
  changeSource(slot: number, source: number): void {
    this.source[slot] = source;
    if (this.#nowMs() - this.#jumpedAtMs[slot] < RECENT_JUMP_MS) this.#note(slot, News.jump);
  }

  place(slot: number, x: number, y: number, unixMs: number): void {
    const { values } = this;
    const at = Value.width * slot;
    values[at + Value.x] = x;
    values[at + Value.y] = y;
    values[at + Value.time] = unixMs;
    this.#note(slot, News.position);
  }

  turn(slot: number, z: number, heading: number): void {
    const { values } = this;
    const at = Value.width * slot;
    if (!Object.is(values[at + Value.z], z)) this.#note(slot, Number.isNaN(z) ? News.anew : Field.z);
    if (!Object.is(values[at + Value.heading], heading))
      this.#note(slot, Number.isNaN(heading) ? News.anew : Field.heading);
    values[at + Value.z] = z;
    values[at + Value.heading] = heading;
  }

  setState(slot: number, state: Uint8Array): void {
    if (state === this.states[slot] || Buffer.compare(state, this.states[slot]) === 0) return;
    this.states[slot] = state;
    this.#note(slot, Field.state);
  }

  setTrusted(slot: number, trusted: Uint8Array): void {
    if (trusted === this.trusted[slot] || Buffer.compare(trusted, this.trusted[slot]) === 0) return;
    this.trusted[slot] = trusted;
    this.#note(slot, News.trusted);
  }

  /** Marks an avatar as the gateway's own, and returns its slot. */
  own(id: string): number {
    const slot = this.#slotFor(id);
    this.#setOwner(slot, Owner.gateway);
    return slot;
  }

  /** It stays hidden until nobody sees it, or at most until `hiddenUntilMs`. */
  disown(slot: number, hiddenUntilMs: number | undefined): void {
    this.#setOwner(slot, hiddenUntilMs === undefined ? Owner.other : Owner.justLeft);
    if (hiddenUntilMs !== undefined) this.#hiddenUntilMs.set(slot, hiddenUntilMs);
  }

  expire(nowMs: number): void {
    for (const [slot, untilMs] of this.#hiddenUntilMs) if (untilMs <= nowMs) this.#setOwner(slot, Owner.other);
  }

  /** Gives the slot up if nothing holds it. */
  release(slot: number): void {
    if (this.viewers[slot] > 0 || this.shown[slot] || this.#owner[slot] !== Owner.other) return;
    this.#slots.delete(this.ids[slot]);
    this.#free.push(slot);
    this.states[slot] = this.trusted[slot] = NO_STATE;
  }

  #setOwner(slot: number, owner: number): void {
    this.#owner[slot] = owner;
    this.#hiddenUntilMs.delete(slot);
    this.review(slot);
  }

  /** Call when `isWanted` may have changed. */
  protected review(slot: number): void {
    this.#note(slot, News.presence);
    if (!this.shown[slot] && this.isWanted(slot)) this.arrivals.add(slot);
    else this.release(slot);
  }

  #note(slot: number, news: number): void {
    this.news[slot] |= news;
    this.changed = true;
  }

  #slotFor(id: string): number {
    const known = this.#slots.get(id);
    if (known !== undefined) return known;
    const slot = this.#free.pop() ?? this.ids.length;
    this.#slots.set(id, slot);
    this.ids[slot] = id;
    if (slot === this.viewers.length) this.#grow(2 * slot + 64);
    this.source[slot] = NONE;
    this.#jumpedAtMs[slot] = -Infinity;
    this.states[slot] = this.trusted[slot] = NO_STATE;
    return slot;
  }

  #grow(slots: number): void {
    this.viewers = grown(this.viewers, slots);
    this.source = grown(this.source, slots);
    this.sourceHop = grown(this.sourceHop, slots);
    this.values = grown(this.values, Value.width * slots);
    this.#jumpedAtMs = grown(this.#jumpedAtMs, slots);
    this.news = grown(this.news, slots);
    this.shown = grown(this.shown, slots);
    this.#owner = grown(this.#owner, slots);
  }
}
