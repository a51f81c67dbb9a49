import { MOVE_INTERVAL_MS } from '@kiwano/crowd/models';
import { ByteWriter, Section, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { type FrameBatch, PackedReader } from '@kiwano/rpc/messages';
import Delaunator from 'delaunator';
import { cpuMs, Lockstep } from '../support/lockstep.ts';
import { type Benchmark, exactShare, mean, median, TICK_MS, Walkers } from './measure.ts';

/** Long enough for views to fill with those who linger. */
const WARM_UP_TICKS = 30;
const ROUNDS = 7;
const TICKS_A_ROUND = 10;

function usedBytes() {
  globalThis.gc();
  globalThis.gc();
  // Typed arrays and WebAssembly memories are both external.
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

/** One shard with the standard crowd, and the stock triangulation to hold it against. */
class Contest {
  readonly overlay: Lockstep;
  readonly bytesAnAvatar: number;
  readonly tickMs: number[] = [];
  readonly triangulationMs: number[] = [];
  readonly #walkers: Walkers;
  readonly #bare: Delaunator<Float64Array>;

  constructor(count: number, onBatch?: (batch: FrameBatch) => void) {
    this.#walkers = new Walkers(count, MOVE_INTERVAL_MS.action);
    const before = usedBytes();
    this.overlay = new Lockstep({ shards: 1, onBatch });
    for (let index = 0; index < count; index++) this.overlay.insert(this.#walkers.at(index), 0);
    for (let tick = 0; tick < WARM_UP_TICKS; tick++) this.#tick();
    this.bytesAnAvatar = (usedBytes() - before) / count;
    this.#bare = new Delaunator(new Float64Array(2 * count));
    for (let tick = 0; tick < 5; tick++) this.#triangulate();
  }

  /** Means within a round, so that the rare tick that sorts its slots counts too. */
  round() {
    const pairs = Array.from({ length: TICKS_A_ROUND }, () => [this.#tick(), this.#triangulate()]);
    this.tickMs.push(mean(pairs.map(([tick]) => tick)));
    this.triangulationMs.push(mean(pairs.map(([, bare]) => bare)));
  }

  #tick() {
    this.#walkers.step(this.overlay);
    const before = this.overlay.workMs;
    this.overlay.tick();
    return this.overlay.workMs - before;
  }

  #triangulate() {
    const { x, y, size } = this.overlay.shards[0].points;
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
  const contest = new Contest(count, onBatch);
  Object.assign(totals, { bytes: 0, bytesOfMoves: 0, moves: 0 });
  contest.round();
  return {
    bytesPerMove: totals.bytesOfMoves / totals.moves,
    bytesPerAvatarSecond: totals.bytes / count / ((TICKS_A_ROUND * TICK_MS) / 1000),
  };
}

export const kernel: Benchmark = async (progress) => {
  const counts = [10_000, 22_000, 100_000];
  const contests = counts.map((count) => new Contest(count));
  for (let round = 1; round <= ROUNDS; round++) {
    progress(`round ${round} of ${ROUNDS}`);
    for (const contest of contests) contest.round();
  }
  const sizes = contests.map(({ tickMs, triangulationMs, bytesAnAvatar, overlay }, index) => ({
    avatars: counts[index],
    tickMs: median(tickMs),
    triangulationMs: median(triangulationMs),
    tickOverTriangulation: median(tickMs.map((ms, round) => ms / triangulationMs[round])),
    microsecondsPerAvatar: (1000 * median(tickMs)) / counts[index],
    memoryBytesPerAvatar: bytesAnAvatar,
    meanView: overlay.shards[0].summary().viewEntries / counts[index],
    exact: exactShare(overlay),
  }));
  const figures = {
    tickOverTriangulation: sizes[1].tickOverTriangulation,
    growth: sizes[2].microsecondsPerAvatar / sizes[0].microsecondsPerAvatar,
    memoryBytesPerAvatar: sizes[1].memoryBytesPerAvatar,
    ...wireCosts(),
    sizes,
  };
  const targets = {
    'tickOverTriangulation <= 5': figures.tickOverTriangulation <= 5,
    'growth <= 1.5': figures.growth <= 1.5,
    'memoryBytesPerAvatar < 2000': figures.memoryBytesPerAvatar < 2000,
    'bytesPerMove <= 6': figures.bytesPerMove <= 6,
    'every neighbor set is exact': sizes.every(({ exact }) => exact === 1),
  };
  return { figures, targets };
};
