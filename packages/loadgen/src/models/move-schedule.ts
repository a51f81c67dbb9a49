import { seededRandom } from './seeded-random.ts';

/** How often each avatar of the standard crowd moves. */
export const MOVE_INTERVAL_MS = { action: 500, social: 4000 } as const;

export interface MoveScheduleOptions {
  count: number;
  intervalMs: number;
  seed: number;
}

/** Who moves when, if each avatar moves every `intervalMs` at its own phase. The phases are evenly spread. */
export class MoveSchedule {
  readonly intervalMs: number;
  /** The avatars by phase, twice over, so that a span that wraps round is still one slice. */
  readonly #turns: Uint32Array;

  constructor({ count, intervalMs, seed }: MoveScheduleOptions) {
    const random = seededRandom(~seed);
    const turns = new Uint32Array(2 * count);
    for (let index = 0; index < count; index++) {
      const place = Math.floor(random() * (index + 1));
      turns[index] = turns[place];
      turns[place] = index;
    }
    this.intervalMs = intervalMs;
    this.#turns = turns.copyWithin(count, 0, count);
  }

  /**
   * The avatars whose turn comes from `fromMs` up to, but not at, `toMs`: each at most once, however
   * long the span. Times start at 0. The result is a view of the schedule, for reading only.
   */
  due(fromMs: number, toMs: number): Uint32Array {
    const count = this.#turns.length / 2;
    const first = Math.ceil((fromMs * count) / this.intervalMs);
    const end = Math.ceil((toMs * count) / this.intervalMs);
    const start = first % count;
    return this.#turns.subarray(start, start + Math.min(count, end - first));
  }
}
