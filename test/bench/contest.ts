import type { FrameBatch } from '@kiwano/rpc/messages';
import Delaunator from 'delaunator';
import { FEATURED } from '../../packages/features/src/featured/index.ts';
import { cpuMs, Lockstep } from '../support/lockstep.ts';
import type { Movers } from './kernel-crowds.ts';
import { exactShare, mean, median } from './measure.ts';

/** Long enough for views to fill with those who linger. */
const WARM_UP_TICKS = 30;
const ROUNDS = 7;
export const TICKS_A_ROUND = 10;

function usedBytes() {
  globalThis.gc();
  globalThis.gc();
  // Typed arrays and WebAssembly memories are both external.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** One shard with a crowd, and the stock triangulation to hold it against. */
export class Contest {
  readonly lockstep: Lockstep;
  readonly bytesAnAvatar: number;
  readonly tickMs: number[] = [];
  readonly triangulationMs: number[] = [];
  readonly #walkers: Movers;
  readonly #bare: Delaunator<Float64Array>;

  constructor(count: number, walkers: Movers, onBatch?: (batch: FrameBatch) => void) {
    this.#walkers = walkers;
    const before = usedBytes();
    this.lockstep = new Lockstep({
      shards: 1,
      features: walkers.performers ? [FEATURED] : [],
      onBatch,
      settings: { geometry: walkers.geometry, nearCount: walkers.nearCount },
    });
    for (let index = 0; index < count + (walkers.performers ?? 0); index++)
      this.lockstep.insert(this.#walkers.at(index), 0);
    for (let tick = 0; tick < WARM_UP_TICKS; tick++) this.#tick();
    this.bytesAnAvatar = (usedBytes() - before) / count;
    this.#bare = new Delaunator(new Float64Array(2 * this.lockstep.avatars.length));
    for (let tick = 0; tick < 5; tick++) this.#triangulate();
  }

  /** Means within a round, so that the rare tick that sorts its slots counts too. */
  round() {
    const pairs = Array.from({ length: TICKS_A_ROUND }, () => [this.#tick(), this.#triangulate()]);
    this.tickMs.push(mean(pairs.map(([tick]) => tick)));
    this.triangulationMs.push(mean(pairs.map(([, bare]) => bare)));
  }

  report() {
    const { tickMs, triangulationMs, lockstep } = this;
    const avatars = lockstep.avatars.length;
    return {
      avatars,
      tickMs: median(tickMs),
      triangulationMs: median(triangulationMs),
      tickOverTriangulation: median(tickMs.map((ms, round) => ms / triangulationMs[round])),
      microsecondsPerAvatar: (1000 * median(tickMs)) / avatars,
      memoryBytesPerAvatar: this.bytesAnAvatar,
      meanView: lockstep.shards[0].summary().viewEntries / avatars,
      exact: this.#walkers.exactShare?.(lockstep) ?? exactShare(lockstep, this.#walkers.geometry),
    };
  }

  #tick() {
    this.#walkers.step(this.lockstep);
    const before = this.lockstep.workMs;
    this.lockstep.tick();
    return this.lockstep.workMs - before;
  }

  #triangulate() {
    const { x, y, size } = this.lockstep.shards[0].points;
    for (let slot = 0; slot < size; slot++) {
      this.#bare.coords[2 * slot] = x[slot];
      this.#bare.coords[2 * slot + 1] = y[slot];
    }
    const startMs = cpuMs();
    this.#bare.update();
    return cpuMs() - startMs;
  }
}

/** Plays the contests round by round, in turns. */
export function play(contests: Contest[]) {
  for (let round = 0; round < ROUNDS; round++) for (const contest of contests) contest.round();
  return contests.map((contest) => contest.report());
}
