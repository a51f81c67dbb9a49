import { areaHolds, type StepArea } from '@kiwano/geometry';
import { NONE, Union } from '@kiwano/proxy-core';
import { addToRank, rankOf } from '../ranks.ts';

/** No `ShardView` has this number. */
const HOLDER = 0;

/** Whom a camera's shards list, cut down to a sample, with those who are between two shards. */
export class CameraView extends Union {
  readonly #ranks: number[] = [];
  #leastRank = 0;
  #performers = new Set<string>();
  /** Until when each slot is kept for a shard that has yet to list it. */
  readonly #holds = new Map<number, number>();

  constructor() {
    // Losses need no age: whoever may be on the way to another shard is held.
    super(() => 0);
  }

  override isWanted(slot: number): boolean {
    return super.isWanted(slot) && (this.#ranks[slot] >= this.#leastRank || this.#performers.has(this.ids[slot]));
  }

  override gain(id: string): number {
    const slot = super.gain(id);
    this.#ranks[slot] = rankOf(id);
    if (this.viewers[slot] === 1) this.review(slot);
    return slot;
  }

  /** Call before a shard stops listing the avatar. */
  hold(id: string, untilMs: number): void {
    const slot = this.gain(id);
    if (this.#holds.has(slot)) this.lose([slot], HOLDER);
    this.#holds.set(slot, untilMs);
  }

  /** Lets go of those whom no shard lists, unless one is still expected to. Call once sources are up to date. */
  settle(area: StepArea, nowMs: number): void {
    for (const [slot, untilMs] of this.#holds) {
      const inSight = this.#performers.has(this.ids[slot]) || areaHolds(area, this.xOf(slot), this.yOf(slot));
      if (this.source[slot] === NONE && nowMs < untilMs && inSight) continue;
      this.#holds.delete(slot);
      this.lose([slot], HOLDER);
    }
    this.confirmLosses(Infinity);
  }

  /** One who is held stays a performer, though no shard names it. */
  setPerformers(named: string[]): void {
    const old = this.#performers;
    if (old.size + named.length === 0) return;
    const held = Array.from(this.#holds.keys(), (slot) => this.ids[slot]).filter((id) => old.has(id));
    this.#performers = new Set([...named, ...held]);
    if (this.#performers.size !== old.size || named.some((id) => !old.has(id))) this.#reviewAll();
  }

  setLeastRank(rank: number): void {
    if (rank === this.#leastRank) return;
    this.#leastRank = rank;
    this.#reviewAll();
  }

  /** Without the performers. */
  countByRank(): number[] {
    const counts: number[] = [];
    for (let slot = 0; slot < this.ids.length; slot++)
      if (this.viewers[slot] > 0 && !this.#performers.has(this.ids[slot])) addToRank(counts, this.#ranks[slot], 1);
    return counts;
  }

  #reviewAll(): void {
    for (let slot = 0; slot < this.ids.length; slot++) if (this.viewers[slot] > 0) this.review(slot);
  }
}
