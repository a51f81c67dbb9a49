import { type ByteReader, Section } from '@kiwano/protocol';
import { type FrameBatch, FrameKind, PackedReader } from '@kiwano/rpc/messages';
import { Lockstep } from '../support/lockstep.ts';
import { type Benchmark, exactShare, TICK_MS, Walkers } from './measure.ts';

const AVATARS = 2000;
const MOVES_A_TICK = 3;
const WARM_UP_TICKS = 30;
const TICKS = 50;

/** What a proxy puts in front of a payload: a WebSocket header, a record's type and length, and the time. */
const ENVELOPE_BYTES = 5;

/** The size of an update's `move` section, for avatars that have only `x` and `y`. */
function moveSectionBytes(reader: ByteReader) {
  const sections = reader.varint();
  const skipSection = (bit: number, skipEntry: () => unknown) => {
    for (let left = sections & bit && reader.varint(); left > 0; left--) skipEntry();
  };
  skipSection(Section.leave, () => reader.varint());
  skipSection(Section.enter, () => [reader.varint(), reader.sized(), reader.signed(), reader.signed()]);
  const start = reader.offset;
  skipSection(Section.move, () => reader.varint() + reader.signed() + reader.signed());
  return reader.offset - start;
}

/** The standard crowd, moving 30 times a second. Bytes are for one avatar and second. */
function play(hopHz: number[]) {
  const totals = { positionBytes: 0, allBytes: 0 };
  const onBatch = ({ frames }: FrameBatch) => {
    for (const frame = new PackedReader(frames); frame.next(); ) {
      if (frame.kind !== FrameKind.update) continue;
      totals.allBytes += ENVELOPE_BYTES + frame.payloadEnd - frame.offset;
      totals.positionBytes += moveSectionBytes(frame);
    }
  };
  const beatMs = TICK_MS / MOVES_A_TICK;
  const walkers = new Walkers(AVATARS, beatMs);
  const lockstep = new Lockstep({ shards: 1, settings: { hopHz }, onBatch });
  for (let index = 0; index < AVATARS; index++) lockstep.insert(walkers.at(index), 0);
  for (let tick = -WARM_UP_TICKS; tick < TICKS; tick++) {
    if (tick === 0) [totals.positionBytes, totals.allBytes, lockstep.workMs] = [0, 0, 0];
    for (let beat = 1; beat <= MOVES_A_TICK; beat++) {
      walkers.step(lockstep, beatMs);
      if (beat < MOVES_A_TICK) lockstep.beat(beat * beatMs);
      else lockstep.tick();
    }
  }
  const avatarSeconds = (AVATARS * TICKS * TICK_MS) / 1000;
  return {
    hopHz,
    positionBytes: totals.positionBytes / avatarSeconds,
    allBytes: totals.allBytes / avatarSeconds,
    shardMicroseconds: (1000 * lockstep.workMs) / avatarSeconds,
    exact: exactShare(lockstep),
  };
}

export const hops: Benchmark = async () => {
  const [tiered, flat] = [play([30, 1]), play([30])];
  const figures = {
    positionBytesRatio: tiered.positionBytes / flat.positionBytes,
    allBytesRatio: tiered.allBytes / flat.allBytes,
    tiered,
    flat,
  };
  const targets = {
    'positionBytesRatio <= 0.2': figures.positionBytesRatio <= 0.2,
    'every neighbor set is exact': tiered.exact === 1 && flat.exact === 1,
  };
  return { figures, targets };
};
