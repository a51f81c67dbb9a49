import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { ByteWriter, Section, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { type FrameBatch, PackedReader } from '@kiwano/rpc/messages';
import Delaunator from 'delaunator';
import type { LayoutName } from '../support/layouts.ts';
import { cpuMs, Lockstep } from '../support/lockstep.ts';
import { AWKWARD, action, awkward, type Movers, onSphere, still, withPerformers } from './kernel-crowds.ts';
import { type Benchmark, exactShare, mean, median, TICK_MS, Walkers } from './measure.ts';

/** Long enough for views to fill with those who linger. */
const WARM_UP_TICKS = 30;
const ROUNDS = 7;
const TICKS_A_ROUND = 10;

const STANDARD = 22_000;
const AWKWARD_LAYOUTS: LayoutName[] = ['spot', 'queue', 'grid', 'stage', 'queue and bystander'];

function usedBytes() {
  globalThis.gc();
  globalThis.gc();
  // Typed arrays and WebAssembly memories are both external.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** One shard with a crowd, and the stock triangulation to hold it against. */
class Contest {
  readonly lockstep: Lockstep;
  readonly bytesAnAvatar: number;
  readonly tickMs: number[] = [];
  readonly triangulationMs: number[] = [];
  readonly #walkers: Movers;
  readonly #bare: Delaunator<Float64Array>;

  constructor(count: number, walkers: Movers, onBatch?: (batch: FrameBatch) => void) {
    this.#walkers = walkers;
    const before = usedBytes();
    this.lockstep = new Lockstep({ shards: 1, onBatch, settings: { geometry: walkers.geometry } });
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
      exact: exactShare(lockstep, this.#walkers.geometry),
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

/** Decodes what clients would get. A move is charged its share of the record's own header too. */
function wireCosts() {
  const count = 5000;
  const decoders = Array.from({ length: count }, () => new ServerDecoder());
  const totals = { bytes: 0, bytesOfMoves: 0, moves: 0 };
  const onBatch = ({ frames }: FrameBatch) => {
    for (const frame = new PackedReader(frames); frame.next(); ) {
      const record = new ByteWriter();
      record.byte(ServerRecord.update);
      record.sized(Uint8Array.of(TICK_MS, ...frame.payload()));
      const [update] = decoders[frame.session].decode(record.view());
      totals.bytes += record.length;
      if (frame.bytes[frame.offset] !== Section.move) continue;
      totals.bytesOfMoves += record.length;
      totals.moves += update.move.length;
    }
  };
  const contest = new Contest(count, action(count), onBatch);
  Object.assign(totals, { bytes: 0, bytesOfMoves: 0, moves: 0 });
  contest.round();
  return {
    bytesPerMove: totals.bytesOfMoves / totals.moves,
    bytesPerAvatarSecond: totals.bytes / count / ((TICKS_A_ROUND * TICK_MS) / 1000),
  };
}

/** Plays the contests round by round, in turns. */
function play(contests: Contest[]) {
  for (let round = 0; round < ROUNDS; round++) for (const contest of contests) contest.round();
  return contests.map((contest) => contest.report());
}

export const kernel: Benchmark = async (progress) => {
  progress('the action crowd at three sizes');
  const sizes = play([10_000, STANDARD, 100_000].map((count) => new Contest(count, action(count))));
  progress('the social crowd, and a still one');
  const calmCrowds = [new Walkers(STANDARD, MOVE_INTERVAL_MS.social), still(STANDARD)];
  const [social, motionless] = play(calmCrowds.map((movers) => new Contest(STANDARD, movers)));
  progress('awkward crowds');
  const [usual, ...odd] = play(
    [action(AWKWARD), ...AWKWARD_LAYOUTS.map(awkward)].map((movers) => new Contest(AWKWARD, movers)),
  );
  const awkwardOverStandard = Object.fromEntries(
    AWKWARD_LAYOUTS.map((name, i) => [name, odd[i].tickMs / usual.tickMs]),
  );
  const wire = wireCosts();
  // Last, since a real shard runs the code of one geometry alone, and the figures above should show that.
  progress('the sphere, and ten performers');
  const worlds = [action(STANDARD), onSphere(STANDARD), withPerformers(STANDARD, 10)].map(
    (movers) => new Contest(STANDARD, movers),
  );
  const beyond = play(worlds);
  const overPlain = ({ tickMs }: Contest) => median(tickMs.map((ms, round) => ms / worlds[0].tickMs[round]));
  const figures = {
    tickOverTriangulation: sizes[1].tickOverTriangulation,
    socialOverTriangulation: social.tickOverTriangulation,
    stillOverTriangulation: motionless.tickOverTriangulation,
    growth: sizes[2].microsecondsPerAvatar / sizes[0].microsecondsPerAvatar,
    memoryBytesPerAvatar: sizes[1].memoryBytesPerAvatar,
    ...wire,
    sphereOverPlane: overPlain(worlds[1]),
    performersOverNone: overPlain(worlds[2]),
    awkwardOverStandard,
    sizes,
    social,
  };
  const targets = {
    'tickOverTriangulation <= 3': figures.tickOverTriangulation <= 3,
    'socialOverTriangulation <= 1.5': figures.socialOverTriangulation <= 1.5,
    'stillOverTriangulation <= 0.1': figures.stillOverTriangulation <= 0.1,
    'awkwardOverStandard <= 3': Object.values(awkwardOverStandard).every((ratio) => ratio <= 3),
    'growth <= 1.5': figures.growth <= 1.5,
    'memoryBytesPerAvatar < 2000': figures.memoryBytesPerAvatar < 2000,
    'bytesPerMove <= 6': figures.bytesPerMove <= 6,
    'sphereOverPlane <= 1.3': figures.sphereOverPlane <= 1.3,
    'performersOverNone <= 1.15': figures.performersOverNone <= 1.15,
    'every neighbor set is exact': [...sizes, ...beyond, social, motionless, usual, ...odd].every(
      ({ exact }) => exact === 1,
    ),
  };
  return { figures, targets };
};
