import { OVERWORKED_BUSY } from '@kiwano/rpc/messages';
import type { ShardListing } from './shard-listing.ts';

/** After an order, the reports of the shards in it are out of date for about this long. */
const SETTLE_MS = 1000;

/** A merge must leave the others this far below what would split them again, and that must have held for a while. */
const MERGE_FILL = 0.5;
const MERGE_BUSY = 0.25;
const MERGE_AFTER_MS = 10_000;

/** A crowd that has been small for long enough gives up its further shards at this shorter interval. */
const NEXT_MERGE_MS = 3000;

export type Order = { kind: 'split'; shard: ShardListing; to: ShardListing } | { kind: 'merge'; shard: ShardListing };

const sum = (shards: ShardListing[], field: 'hosted' | 'busy'): number =>
  shards.reduce((total, shard) => total + shard[field], 0);

/** Decides when the fleet of active shards grows and shrinks. It has no I/O. */
export class Planner {
  readonly #splitAt: number;
  readonly #settlingUntilMs = new Map<string, number>();
  #mergeAtMs: number | undefined;
  /** Idle shards take turns, so that one which cannot be reached does not hold up every split. */
  #turn = 0;

  constructor({ splitAt, maxHosted = Infinity }: { splitAt: number; maxHosted?: number }) {
    // A full shard must split, whatever `splitAt` says.
    this.#splitAt = Math.min(splitAt, maxHosted - 1);
  }

  plan(shards: readonly ShardListing[], nowMs: number): Order[] {
    for (const [id, untilMs] of this.#settlingUntilMs) if (nowMs >= untilMs) this.#settlingUntilMs.delete(id);
    const orders = [...this.#splits(shards), ...this.#merges(shards, nowMs)];
    for (const order of orders) {
      this.#settlingUntilMs.set(order.shard.id, nowMs + SETTLE_MS);
      if (order.kind === 'split') this.#settlingUntilMs.set(order.to.id, nowMs + SETTLE_MS);
    }
    return orders;
  }

  #splits(shards: readonly ShardListing[]): Order[] {
    const settled = shards.filter(({ id }) => !this.#settlingUntilMs.has(id));
    const idle = settled.filter(({ status }) => status === 'idle');
    const strain = ({ hosted, late, busy }: ShardListing): number =>
      (late && busy >= OVERWORKED_BUSY ? 1e9 * busy : 0) + hosted;
    return settled
      .filter((shard) => shard.status === 'active' && shard.hosted >= 2 && strain(shard) > this.#splitAt)
      .sort((a, b) => strain(b) - strain(a))
      .slice(0, idle.length)
      .map((shard) => ({ kind: 'split', shard, to: idle[this.#turn++ % idle.length] }));
  }

  #merges(shards: readonly ShardListing[], nowMs: number): Order[] {
    const active = shards.filter(({ status }) => status === 'active');
    const others = active.length - 1;
    const roomy =
      others > 0 &&
      sum(active, 'hosted') <= MERGE_FILL * this.#splitAt * others &&
      sum(active, 'busy') <= MERGE_BUSY * others &&
      !shards.some(({ status, late, hosted }) => status === 'draining' || late || hosted > this.#splitAt);
    this.#mergeAtMs = roomy ? (this.#mergeAtMs ?? nowMs + MERGE_AFTER_MS) : undefined;
    if (this.#mergeAtMs === undefined || nowMs < this.#mergeAtMs) return [];
    this.#mergeAtMs = nowMs + NEXT_MERGE_MS;
    return [{ kind: 'merge', shard: active.reduce((least, shard) => (shard.hosted < least.hosted ? shard : least)) }];
  }
}
