import { type Geometry, globalNeighbors } from '@kiwano/geometry';
import { createCrowd, MoveSchedule } from '@kiwano/loadgen/models';
import { toSteps } from '@kiwano/protocol';
import { type Lockstep, sameSet } from '../support/lockstep.ts';

export type Benchmark = (
  progress: (line: string) => void,
  /** `crowd` and `avatars` narrow a run of `peer`, `paper` or `fleet`, for profiling. */
  options: { capacity?: boolean; crowd?: string; avatars?: string },
) => Promise<{ figures: object; targets: Record<string, boolean> }>;

export const TICK_MS = 100;

export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
export const mean = (values: number[]) => sum(values) / values.length;
export const percentile = (values: number[], share: number) =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))] ?? Infinity;
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The standard crowd, in steps, walking through an lockstep. */
export class Walkers {
  readonly #crowd;
  readonly #schedule;
  #timeMs = 0;

  constructor(count: number, intervalMs: number) {
    this.#crowd = createCrowd({ model: 'power-law', count, seed: 1 });
    this.#schedule = new MoveSchedule({ count, intervalMs, seed: 1 });
  }

  at(index: number) {
    return { id: `avatar-${index}`, x: toSteps(this.#crowd.x[index]), y: toSteps(this.#crowd.y[index]) };
  }

  /** Sends the moves of the next `forMs`. */
  step(lockstep: Pick<Lockstep, 'move'>, forMs = TICK_MS) {
    for (const index of this.#schedule.due(this.#timeMs, this.#timeMs + forMs)) {
      this.#crowd.advance(index, this.#schedule.intervalMs / 1000);
      lockstep.move(index, toSteps(this.#crowd.x[index]), toSteps(this.#crowd.y[index]));
    }
    this.#timeMs += forMs;
  }
}

/** The share of ordinary avatars whose neighbors at the last tick were those of one global triangulation, and the performers. */
export function exactShare(lockstep: Lockstep, geometry?: Geometry) {
  // Performers come last.
  const avatars = lockstep.avatars.filter(({ featured }) => !featured);
  const performers = lockstep.avatars.slice(avatars.length).map(({ id }) => id);
  const exact = globalNeighbors(avatars, 3, Infinity, geometry).filter((set, index) =>
    sameSet(lockstep.neighborsOf(index), [...set.map((other) => avatars[other].id), ...performers]),
  );
  return exact.length / avatars.length;
}
