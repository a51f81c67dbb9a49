import type { ShardStatus } from '@kiwano/rpc/messages';

/** Below this share of the tick budget, timings are mostly noise and nobody is short of time: only counts matter. */
export const TIMINGS_MATTER_FROM = 0.25;
const TIMINGS_MATTER_FULLY = 0.6;

export type Measured = Pick<ShardStatus, 'hosted' | 'busy'>;

/**
 * Predicts loads in a common unit: avatars of the fleet's mean cost. A shard on a slower machine, or with
 * a livelier crowd, counts each of its avatars for more.
 */
export class LoadModel {
  readonly meanLoad: number;
  readonly #meanCost: number;
  readonly #trust: number;

  /** `active` is not empty. */
  constructor(active: Measured[]) {
    const hosted = active.reduce((sum, shard) => sum + shard.hosted, 0);
    const busiest = Math.max(...active.map(({ busy }) => busy));
    this.meanLoad = hosted / active.length;
    this.#meanCost = active.reduce((sum, { busy }) => sum + busy, 0) / hosted;
    this.#trust = Math.min(
      Math.max((busiest - TIMINGS_MATTER_FROM) / (TIMINGS_MATTER_FULLY - TIMINGS_MATTER_FROM), 0),
      1,
    );
  }

  /** What one avatar of the shard weighs. */
  weight({ hosted, busy }: Measured): number {
    if (this.#trust === 0) return 1;
    // Bounded, since a shard's fixed costs would otherwise make its last few avatars look enormous.
    const relativeCost = Math.min(Math.max(busy / hosted / this.#meanCost, 1 / 3), 3);
    return 1 + this.#trust * (relativeCost - 1);
  }

  load(shard: Measured): number {
    return shard.hosted * this.weight(shard);
  }

  /** Loads this close count as equal. It widens with the part that timings play, as they are never steady. */
  tolerance(load: number): number {
    const share = load > 1.1 * this.meanLoad ? 0.02 : 0.05;
    return Math.max(2, (share + 0.1 * this.#trust) * this.meanLoad);
  }
}
