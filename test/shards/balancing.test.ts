import { globalNeighbors } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { LAYOUT_NAMES } from '../support/layouts.ts';
import { Lockstep } from '../support/lockstep.ts';
import { crowdOf, expectExact, inStrips, transfersFor } from './staging.ts';

const SECOND = 10;

const maxOverMean = (loads) => (Math.max(...loads) * loads.length) / loads.reduce((a, b) => a + b);

/** The share of links whose ends have different hosts. Compact zones have few. */
function cutShare({ avatars }) {
  const cuts = globalNeighbors(avatars, 1).flatMap((set, a) => set.map((b) => avatars[a].host !== avatars[b].host));
  return cuts.filter(Boolean).length / cuts.length;
}

/** For each avatar, the ticks at which it changed hosts, and from which to which. */
function journeys(lockstep, ticks, beforeTick = () => {}) {
  const moves = lockstep.avatars.map(() => []);
  for (let tick = 0; tick < ticks; tick++) {
    const before = lockstep.avatars.map(({ host }) => host);
    beforeTick();
    lockstep.tick();
    for (const [index, { host }] of lockstep.avatars.entries())
      if (host !== before[index]) moves[index].push({ tick, from: before[index], to: host });
  }
  return moves;
}

test.each(LAYOUT_NAMES)('an uneven start evens out, and then nobody is transferred: %s', (layout) => {
  const lockstep = inStrips(crowdOf(layout, 400), [340, 20, 20, 20]);
  lockstep.tick(30 * SECOND);
  expect(maxOverMean(lockstep.loads())).toBeLessThanOrEqual(1.25);
  const transfers = lockstep.transfers();
  lockstep.tick(10 * SECOND);
  expect(lockstep.transfers()).toBe(transfers);
  expectExact(lockstep);
});

test('a large zone splits over several ticks, and every view is exact in each of them', () => {
  const lockstep = inStrips(crowdOf('uniform', 900), [900, 0, 0]);
  lockstep.tick(SECOND);
  expect(lockstep.shards[0].split('1')).toBe(true);
  for (const given of [100, 200, 300, 400, 450]) {
    expect(lockstep.shards[0].split('2')).toBe(false);
    lockstep.tick();
    expect(lockstep.loads()).toEqual([900 - given, given, 0]);
    expectExact(lockstep);
  }
});

test('a crowd on one spot splits in halves', () => {
  const lockstep = inStrips(crowdOf('spot', 300), [300, 0]);
  lockstep.tick(SECOND);
  expect(lockstep.shards[0].split('1')).toBe(true);
  lockstep.tick(5 * SECOND);
  expect(maxOverMean(lockstep.loads())).toBeLessThanOrEqual(1.05);
  expect(cutShare(lockstep)).toBeLessThan(0.1);
  expectExact(lockstep);
});

test('avatars dealt to shards at random gather into compact zones', () => {
  const lockstep = new Lockstep({ shards: 3 });
  for (const [index, avatar] of crowdOf('uniform', 600).entries()) lockstep.insert(avatar, index % 3);
  expect(cutShare(lockstep)).toBeGreaterThan(0.6);
  lockstep.tick(30 * SECOND);
  expect(cutShare(lockstep)).toBeLessThan(0.15);
  expect(maxOverMean(lockstep.loads())).toBeLessThanOrEqual(1.25);
  expectExact(lockstep);
});

test('an island too large to be outvoted goes to the shard around it', () => {
  const crowd = crowdOf('uniform', 1200);
  const onIsland = ({ x, y }) => Math.hypot(x - 7700, y - 5000) < 1600;
  const lockstep = new Lockstep({ shards: 2 });
  for (const avatar of crowd) lockstep.insert(avatar, avatar.x < 4200 || onIsland(avatar) ? 0 : 1);
  lockstep.tick(10 * SECOND);
  expect(transfersFor('island', lockstep)).toBeGreaterThan(0);
  expect(new Set(lockstep.avatars.filter(onIsland).map(({ host }) => host))).toEqual(new Set([1]));
  expect(maxOverMean(lockstep.loads())).toBeLessThanOrEqual(1.1);
  expectExact(lockstep);
});

/** Two even zones, of which the first costs twice as much an avatar, after 30 seconds. */
function withSlowShard(busyAnAvatar) {
  const lockstep = inStrips(crowdOf('uniform', 600), [300, 300]);
  const busy = (shard) => lockstep.loads()[shard] * busyAnAvatar * (shard === 0 ? 2 : 1);
  lockstep.busy = busy;
  lockstep.tick(30 * SECOND);
  return { lockstep, busy: [busy(0), busy(1)] };
}

test('a slow shard sheds avatars until tick times are about even, and then rests', () => {
  const { lockstep, busy } = withSlowShard(0.0015);
  expect(maxOverMean(busy)).toBeLessThan(1.1);
  const transfers = lockstep.transfers();
  lockstep.tick(10 * SECOND);
  expect(lockstep.transfers()).toBe(transfers);
});

test('tick times count for nothing while every shard has time to spare', () => {
  expect(maxOverMean(withSlowShard(0.0003).lockstep.loads())).toBeLessThan(1.03);
});

/** An uneven start, with tick times that matter and vary by a tenth. */
function withNoisyTimes(crowd, random) {
  const lockstep = inStrips(crowd, [250, 150, 50]);
  lockstep.busy = (shard) => lockstep.loads()[shard] * 0.004 * (0.95 + 0.1 * random());
  return lockstep;
}

test('the balancer sends nobody back within three seconds', () => {
  const settling = journeys(withNoisyTimes(crowdOf('uniform', 450), seededRandom(2)), 20 * SECOND);
  const bounces = settling.flatMap((moves) =>
    moves.slice(1).filter(({ to, tick }, i) => to === moves[i].from && tick - moves[i].tick < 3 * SECOND),
  );
  expect(settling.flat().length).toBeGreaterThan(80);
  expect(bounces).toEqual([]);
});

test('a crowd that shuffles on the spot causes few transfers once balanced', () => {
  const random = seededRandom(2);
  const crowd = crowdOf('uniform', 450);
  const lockstep = withNoisyTimes(crowd, random);
  const shuffle = () => {
    for (const [index, { x, y }] of crowd.entries())
      if (random() < 0.2) lockstep.move(index, x + Math.round(60 * random()), y + Math.round(60 * random()));
  };
  const settling = journeys(lockstep, 20 * SECOND, shuffle);
  expect(settling.filter((moves) => moves.some(({ tick }, i) => tick - moves[i - 1]?.tick === 1))).toEqual([]);
  expect(journeys(lockstep, 20 * SECOND, shuffle).flat().length).toBeLessThan(crowd.length / 20);
});

test('22 footballers, who see nearly everyone, stay spread over three shards', () => {
  const random = seededRandom(3);
  const formation = crowdOf('uniform', 22);
  const lockstep = inStrips(formation, [8, 7, 7]);
  const ball = { x: 5000, y: 5000 };
  for (let tick = 0; tick < 90 * SECOND; tick++) {
    if (tick % (4 * SECOND) === 0) Object.assign(ball, { x: 1e4 * random(), y: 1e4 * random() });
    for (const [index, { x, y }] of lockstep.avatars.entries()) {
      const pull = 0.2 + (index % 4) / 5;
      const toward = (at, home, goal) => Math.round(at + (home + pull * (goal - home) - at) / 50);
      lockstep.move(index, toward(x, formation[index].x, ball.x), toward(y, formation[index].y, ball.y));
    }
    lockstep.tick();
    expect(Math.min(...lockstep.loads())).toBeGreaterThanOrEqual(3);
  }
  expect(lockstep.transfers()).toBeGreaterThan(0);
});
