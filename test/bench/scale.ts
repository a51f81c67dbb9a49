import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { ShardStatus, ZoneOutline } from '@kiwano/rpc/messages';
import { Lockstep } from '../support/lockstep.ts';
import { type Benchmark, exactShare, mean, median, sum, TICK_MS, Walkers } from './measure.ts';

const AVATARS_A_SHARD = 2000;
const SPLIT_TICKS = 24;
const WARM_UP_TICKS = 60 + SPLIT_TICKS;
const ROUNDS = 5;
const TICKS_A_ROUND = 15;
const CHECKED_TICKS = 10;

/** Three 32-bit coordinates: the least that a central server could be sent for a move. */
const CENTRAL_BYTES_A_MOVE = 12;

/** A fleet that grew as a real one does: everyone starts on one shard, and zones split until none is idle. */
class Fleet {
  readonly lockstep: Lockstep;
  readonly microsecondsPerAvatar: number[] = [];
  readonly #walkers: Walkers;
  readonly #count: number;
  readonly #samples: { maxOverMean: number; outBorder: number; peers: number }[] = [];
  readonly #transfersBefore: number;
  #bytes = { all: 0, discovery: 0 };

  constructor(shards: number) {
    this.#count = shards * AVATARS_A_SHARD;
    this.#walkers = new Walkers(this.#count, MOVE_INTERVAL_MS.action);
    this.lockstep = new Lockstep({
      shards,
      onPacket: ({ outlines, status }, bytes) => {
        this.#bytes.all += bytes;
        // Once for the sender and once for the receiver. Every status counts, though most only serve balancing.
        for (const outline of outlines) this.#bytes.discovery += 2 * ZoneOutline.encode(outline).finish().length;
        if (status) this.#bytes.discovery += 2 * ShardStatus.encode(status).finish().length;
      },
    });
    for (let index = 0; index < this.#count; index++) this.lockstep.insert(this.#walkers.at(index), 0);
    for (let active = 1; active < shards; active *= 2) {
      this.walk(active === 1 ? 2 : SPLIT_TICKS);
      for (let index = 0; index < active; index++) this.lockstep.shards[index].split(String(active + index));
    }
    this.walk(WARM_UP_TICKS);
    this.#bytes = { all: 0, discovery: 0 };
    this.lockstep.workMs = 0;
    this.#transfersBefore = this.lockstep.transfers();
  }

  endRound() {
    this.microsecondsPerAvatar.push((1000 * this.lockstep.workMs) / TICKS_A_ROUND / this.#count);
    this.lockstep.workMs = 0;
    const summaries = this.lockstep.shards.map((shard) => shard.summary());
    this.#samples.push({
      maxOverMean: Math.max(...summaries.map(({ hosted }) => hosted)) / AVATARS_A_SHARD,
      outBorder: mean(summaries.map(({ outBorder }) => outBorder)),
      peers: mean(summaries.map(({ peers }) => peers)),
    });
  }

  report() {
    const shards = this.lockstep.shards.length;
    const seconds = (ROUNDS * TICKS_A_ROUND * TICK_MS) / 1000;
    const discoveryBytesPerSecond = this.#bytes.discovery / shards / seconds;
    return {
      shards,
      microsecondsPerAvatar: median(this.microsecondsPerAvatar),
      maxOverMean: Math.max(...this.#samples.map(({ maxOverMean }) => maxOverMean)),
      outBorder: mean(this.#samples.map(({ outBorder }) => outBorder)),
      peers: mean(this.#samples.map(({ peers }) => peers)),
      transfersPerSecond: (this.lockstep.transfers() - this.#transfersBefore) / seconds,
      peerBytesPerSecond: this.#bytes.all / shards / seconds,
      discoveryBytesPerSecond,
      discoveryOverCentral:
        discoveryBytesPerSecond / ((this.#count * CENTRAL_BYTES_A_MOVE * 1000) / MOVE_INTERVAL_MS.action),
      exactWhileMoving: this.#exactWhileMoving(),
    };
  }

  #exactWhileMoving() {
    const shares = Array.from({ length: CHECKED_TICKS }, () => {
      this.walk(1);
      return exactShare(this.lockstep);
    });
    return sum(shares) / CHECKED_TICKS;
  }

  walk(ticks: number) {
    for (let tick = 0; tick < ticks; tick++) {
      this.#walkers.step(this.lockstep);
      this.lockstep.tick();
    }
  }
}

export const scale: Benchmark = async (progress) => {
  const fleets = [4, 16, 64].map((shards) => {
    progress(`growing ${shards} shards`);
    return new Fleet(shards);
  });
  for (let round = 1; round <= ROUNDS; round++) {
    progress(`round ${round} of ${ROUNDS}`);
    // Tick about, or the small fleet alone would find its avatars still in the processor's cache.
    for (let tick = 0; tick < TICKS_A_ROUND; tick++) for (const fleet of fleets) fleet.walk(1);
    for (const fleet of fleets) fleet.endRound();
  }
  progress('comparing with the global triangulation');
  const sizes = fleets.map((fleet) => fleet.report());
  const [small, , large] = fleets;
  const figures = {
    growth: median(large.microsecondsPerAvatar.map((cost, round) => cost / small.microsecondsPerAvatar[round])),
    maxOverMean: Math.max(...sizes.map(({ maxOverMean }) => maxOverMean)),
    exactWhileMoving: Math.min(...sizes.map(({ exactWhileMoving }) => exactWhileMoving)),
    discoveryOverCentral: Math.max(...sizes.map(({ discoveryOverCentral }) => discoveryOverCentral)),
    sizes,
  };
  const targets = {
    'growth <= 1.25': figures.growth <= 1.25,
    'maxOverMean <= 1.25': figures.maxOverMean <= 1.25,
    'exactWhileMoving >= 0.99': figures.exactWhileMoving >= 0.99,
    'discoveryOverCentral < 0.08': figures.discoveryOverCentral < 0.08,
  };
  return { figures, targets };
};
