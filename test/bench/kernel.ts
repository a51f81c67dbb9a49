import { MOVE_INTERVAL_MS } from '@kiwano/loadgen/models';
import { ByteWriter, Section, ServerDecoder, ServerRecord } from '@kiwano/protocol';
import { type FrameBatch, PackedReader } from '@kiwano/rpc/messages';
import type { LayoutName } from '../support/layouts.ts';
import { Contest, play, TICKS_A_ROUND } from './contest.ts';
import { AWKWARD, action, awkward, game, onSphere, still, withPerformers } from './kernel-crowds.ts';
import { type Benchmark, median, TICK_MS, Walkers } from './measure.ts';

const STANDARD = 22_000;
const AWKWARD_LAYOUTS: LayoutName[] = ['spot', 'queue', 'grid', 'stage', 'queue and bystander'];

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

/** What the game crowd's clients get, for one avatar and second, without the few bytes of each record's header. */
function gameBytes(differences: boolean) {
  const count = 5000;
  let bytes = 0;
  const contest = new Contest(count, game(count, differences), ({ frames }) => {
    for (const frame = new PackedReader(frames); frame.next(); ) bytes += frame.payloadEnd - frame.offset;
  });
  bytes = 0;
  contest.round();
  return bytes / count / ((TICKS_A_ROUND * TICK_MS) / 1000);
}

export const kernel: Benchmark = async (progress) => {
  progress('the action crowd at three sizes');
  const sizes = play([10_000, STANDARD, 100_000].map((count) => new Contest(count, action(count))));
  progress('the social crowd, and a still one');
  const calmCrowds = [new Walkers(STANDARD, MOVE_INTERVAL_MS.social), still(STANDARD)];
  const [social, motionless] = play(calmCrowds.map((movers) => new Contest(STANDARD, movers)));
  progress('the game crowd');
  const [playing] = play([new Contest(STANDARD, game(STANDARD))]);
  progress('awkward crowds');
  const [usual, ...odd] = play(
    [action(AWKWARD), ...AWKWARD_LAYOUTS.map((layout) => awkward(layout))].map(
      (movers) => new Contest(AWKWARD, movers),
    ),
  );
  const awkwardOverStandard = Object.fromEntries(
    AWKWARD_LAYOUTS.map((name, i) => [name, odd[i].tickMs / usual.tickMs]),
  );
  const wire = wireCosts();
  const gameBytesPerAvatarSecond = { whole: gameBytes(false), differences: gameBytes(true) };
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
    gameOverTriangulation: playing.tickOverTriangulation,
    stillOverTriangulation: motionless.tickOverTriangulation,
    growth: sizes[2].microsecondsPerAvatar / sizes[0].microsecondsPerAvatar,
    memoryBytesPerAvatar: sizes[1].memoryBytesPerAvatar,
    ...wire,
    gameBytesPerAvatarSecond,
    sphereOverPlane: overPlain(worlds[1]),
    performersOverNone: overPlain(worlds[2]),
    awkwardOverStandard,
    sizes,
    social,
    game: playing,
  };
  const targets = {
    'tickOverTriangulation <= 2.2': figures.tickOverTriangulation <= 2.2,
    'socialOverTriangulation <= 1.3': figures.socialOverTriangulation <= 1.3,
    'gameOverTriangulation <= 4': figures.gameOverTriangulation <= 4,
    'stillOverTriangulation <= 0.1': figures.stillOverTriangulation <= 0.1,
    'awkwardOverStandard <= 3': Object.values(awkwardOverStandard).every((ratio) => ratio <= 3),
    'growth <= 1.5': figures.growth <= 1.5,
    'memoryBytesPerAvatar < 2000': figures.memoryBytesPerAvatar < 2000,
    'bytesPerMove <= 6': figures.bytesPerMove <= 6,
    'sphereOverPlane <= 1.3': figures.sphereOverPlane <= 1.3,
    'performersOverNone <= 1.15': figures.performersOverNone <= 1.15,
    'every neighbor set is exact': [...sizes, ...beyond, social, playing, motionless, usual, ...odd].every(
      ({ exact }) => exact === 1,
    ),
  };
  return { figures, targets };
};
