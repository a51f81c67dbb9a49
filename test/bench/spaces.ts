import { globalNeighbors, offsetPoints } from '@kiwano/geometry';
import { MOVE_INTERVAL_MS, MoveSchedule, seededRandom } from '@kiwano/loadgen/models';
import { Lockstep, sameSet } from '../support/lockstep.ts';
import { Contest, play } from './contest.ts';
import { action, awkward, type Movers } from './kernel-crowds.ts';
import { type Benchmark, median, TICK_MS } from './measure.ts';
import { measureTravels } from './travels.ts';

const AVATARS = 40_000;
const ROOM = 4;
const NEAR_COUNT = 100;
/** Views that are held against every other avatar. */
const SAMPLE = 200;

/** The action crowd, with the same moves, in spaces of four. */
function inRooms(): Movers {
  const walkers = action(AVATARS);
  const roomOf = (index: number) => Math.floor(index / ROOM);
  return {
    at: (index) => ({ ...walkers.at(index), space: { name: `room-${roomOf(index)}`, revision: 0 } }),
    step: (lockstep) => walkers.step(lockstep),
    exactShare: (lockstep) =>
      lockstep.avatars.filter(({ id }, index) => {
        const room = lockstep.avatars.slice(ROOM * roomOf(index), ROOM * (roomOf(index) + 1));
        return sameSet(
          lockstep.neighborsOf(index),
          room.map((other) => other.id).filter((other) => other !== id),
        );
      }).length / AVATARS,
  };
}

/** Of a sample: each linked or near avatar is seen, and any other that is seen has the viewer among its own nearest. */
function exactWithNear(lockstep: Lockstep) {
  const { avatars } = lockstep;
  const { x, y } = offsetPoints(avatars);
  const links = globalNeighbors(avatars, 3);
  const indexOf = new Map(avatars.map(({ id }, index) => [id, index]));
  const squared = (a: number, b: number) => (x[a] - x[b]) * (x[a] - x[b]) + (y[a] - y[b]) * (y[a] - y[b]);
  const isNear = (a: number, b: number) => {
    let nearer = 0;
    for (let other = 0, most = squared(a, b); other < AVATARS; other++) nearer += +(squared(a, other) < most);
    return nearer <= NEAR_COUNT;
  };
  const isExact = (a: number) => {
    const seen = new Set(lockstep.neighborsOf(a).map((id) => indexOf.get(id)));
    const reach = x.map((_, b) => squared(a, b)).sort()[NEAR_COUNT];
    const due = new Set([...links[a], ...[...x.keys()].filter((b) => b !== a && squared(a, b) <= reach)]);
    return [...due].every((b) => seen.has(b)) && [...seen].every((b) => due.has(b) || isNear(b, a));
  };
  return Array.from({ length: SAMPLE }, (_, i) => (i * AVATARS) / SAMPLE).filter(isExact).length / SAMPLE;
}

const withNear = (movers: Movers): Movers => ({
  at: (index) => movers.at(index),
  step: (lockstep) => movers.step(lockstep),
  nearCount: NEAR_COUNT,
  exactShare: exactWithNear,
});

/** The median over the rounds of one contest's tick over another's. */
const ratio = (a: Contest, b: Contest) => median(a.tickMs.map((ms, round) => ms / b.tickMs[round]));

function nearOverPlain(crowd: () => Movers) {
  const contests = [crowd(), withNear(crowd())].map((movers) => new Contest(AVATARS, movers));
  const [plain, near] = play(contests);
  return { ratio: (ratio(contests[1], contests[0]) * plain.meanView) / near.meanView, plain, near };
}

/** One person a square meter, who all walk at 1.4 m/s. Those who only linger count as unseen. */
function unseenWithin5() {
  const random = seededRandom(1);
  const side = 100 * Math.sqrt(AVATARS);
  const lockstep = new Lockstep({ shards: 1, settings: { nearCount: NEAR_COUNT } });
  const schedule = new MoveSchedule({ count: AVATARS, intervalMs: MOVE_INTERVAL_MS.action, seed: 1 });
  const headings = Array.from({ length: AVATARS }, () => 2 * Math.PI * random());
  for (let index = 0; index < AVATARS; index++)
    lockstep.insert({ id: `${index}`, x: Math.round(side * random()), y: Math.round(side * random()) }, 0);
  const { avatars } = lockstep;
  const stride = (140 * schedule.intervalMs) / 1000;
  let [pairs, unseen] = [0, 0];
  for (let tick = 1; tick <= 30; tick++) {
    for (const index of schedule.due((tick - 1) * TICK_MS, tick * TICK_MS)) {
      headings[index] += random() - 0.5;
      const { x, y } = avatars[index];
      lockstep.move(
        index,
        Math.round(x + stride * Math.cos(headings[index])),
        Math.round(y + stride * Math.sin(headings[index])),
      );
    }
    lockstep.tick();
    if (tick % 10 !== 0) continue;
    const byX = [...avatars.keys()].sort((a, b) => avatars[a].x - avatars[b].x);
    for (const [place, a] of byX.entries()) {
      const seen = new Set(lockstep.neighborsOf(a));
      for (let next = place + 1; next < AVATARS && avatars[byX[next]].x - avatars[a].x <= 500; next++) {
        const b = avatars[byX[next]];
        if (Math.hypot(b.x - avatars[a].x, b.y - avatars[a].y) > 500) continue;
        pairs++;
        unseen += +!seen.has(b.id);
      }
    }
  }
  return unseen / pairs;
}

function manyOverOne() {
  const contests = [action(AVATARS), inRooms()].map((movers) => new Contest(AVATARS, movers));
  const [one, many] = play(contests);
  // The four avatars are counted too.
  return { manyOverOne: ratio(contests[1], contests[0]), bytesPerSpace: ROOM * many.memoryBytesPerAvatar, one, many };
}

export const spaces: Benchmark = async (progress) => {
  progress('10,000 spaces of four, and one space');
  const rooms = manyOverOne();
  progress('the near rule, in the action crowd and on one spawn point');
  const [crowd, spawn] = [() => action(AVATARS), () => awkward('spot', AVATARS)].map(nearOverPlain);
  progress('a walking crowd of one a square meter');
  const unseen = unseenWithin5();
  progress('travels, on real processes');
  const figures = {
    ...rooms,
    nearOverPlain: crowd.ratio,
    nearOverPlainOnSpawn: spawn.ratio,
    unseenWithin5: unseen,
    ...(await measureTravels()),
    crowd,
    spawn,
  };
  const reports = [rooms.one, rooms.many, crowd.plain, crowd.near, spawn.plain, spawn.near];
  const targets = {
    'manyOverOne <= 1': figures.manyOverOne <= 1,
    'bytesPerSpace <= 10000': figures.bytesPerSpace <= 10_000,
    'nearOverPlain <= 2': figures.nearOverPlain <= 2,
    'nearOverPlainOnSpawn <= 2': figures.nearOverPlainOnSpawn <= 2,
    'unseenWithin5 <= 0.001': figures.unseenWithin5 <= 0.001,
    'travelP99Ms <= 2.5 ticks': figures.travelP99Ms <= 2.5 * TICK_MS,
    'every neighbor set is exact': reports.every(({ exact }) => exact === 1),
  };
  return { figures, targets };
};
