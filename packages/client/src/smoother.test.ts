import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../loadgen/src/models/index.ts';
import { timeOfMove } from '../../proxy-core/src/player/move-time.ts';
import { Smoother } from './smoother.ts';

const EPOCH_MS = 1_800_000_000_000;
const FRAME_MS = 1000 / 60;

/** One neighbor, whose moves a test gives with their times and arrivals. */
function watched(world, start = {}) {
  const smoother = new Smoother();
  const neighbor = { id: 'a', state: null, ...('lat' in start ? {} : { x: 0, y: 0 }), ...start };
  smoother.update({ time: EPOCH_MS }, [], world, 0);
  smoother.trackOf(neighbor, 0);
  return {
    move(nowMs, pose, timing = { time: EPOCH_MS + nowMs }) {
      smoother.update({ time: EPOCH_MS + nowMs, move: [timing] }, [Object.assign(neighbor, pose)], world, nowMs);
    },
    at: (nowMs, fullTurn?) => smoother.trackOf(neighbor, nowMs).poseAt(nowMs, fullTurn),
    timeAt: (nowMs) => smoother.trackOf(neighbor, nowMs).timeAt(nowMs) - EPOCH_MS,
  };
}

/**
 * The whole way on a virtual clock: a sender reports `path`, the proxy checks its times, ticks keep the latest move, and
 * a viewer draws 60 frames a second. Each way takes 50 ms, give or take 15.
 */
function play({ path, seed, sendHz = 10, forMs = 12_000, claim = (ms) => ms, arrival = (ms) => ms }) {
  const random = seededRandom(seed);
  const oneWayMs = () => 35 + 30 * random();
  const byTick = new Map();
  let [atProxyMs, timeMs, last] = [0, 0, path(0)];
  for (let ms = 100 * random(); ms < forMs; ms += 1000 / sendHz) {
    const { jump, ...pose } = path(ms);
    if (pose.x === last.x && pose.y === last.y) continue;
    atProxyMs = Math.max(atProxyMs, ms + oneWayMs());
    timeMs = timeOfMove(EPOCH_MS + Math.round(claim(ms, random)), timeMs, EPOCH_MS + atProxyMs);
    const tickMs = 100 * Math.ceil((atProxyMs + 6) / 100);
    const jumps = jump !== last.jump || byTick.get(tickMs)?.jump;
    byTick.set(tickMs, { pose, time: 4 * Math.floor(timeMs / 4), jump: jumps });
    last = { ...pose, jump };
  }
  let atViewerMs = 0;
  const arrivals = [...byTick].map(([tickMs, move]) => {
    atViewerMs = Math.max(atViewerMs, arrival(tickMs + oneWayMs()));
    return { atMs: atViewerMs, ...move };
  });
  const { move, at, timeAt } = watched({ tickHz: 10 }, path(0));
  const frames = [];
  for (let ms = 0; ms < forMs + 2000; ms += FRAME_MS) {
    for (; arrivals[0]?.atMs <= ms; arrivals.shift()) move(arrivals[0].atMs, arrivals[0].pose, arrivals[0]);
    frames.push({ ms, ...at(ms), shownMs: timeAt(ms) });
  }
  return frames
    .slice(1)
    .map((frame, i) => ({ ...frame, step: Math.hypot(frame.x - frames[i].x, frame.y - frames[i].y) }));
}

const SPEED = 0.006;
const line = (ms) => ({ x: SPEED * ms, y: 0 });
const circle = (ms) => ({ x: 10 * Math.cos((SPEED * ms) / 10), y: 10 * Math.sin((SPEED * ms) / 10) });
const during = (frames, fromMs, toMs) => frames.filter(({ ms }) => ms >= fromMs && ms < toMs);
const unevenShare = (frames) =>
  frames.filter(({ step }) => Math.abs(step / FRAME_MS / SPEED - 1) > 0.25).length / frames.length;
const mostBehindMs = (frames) => Math.max(...frames.map(({ ms, x }) => ms - x / SPEED));
const neverBack = (frames) => frames.every(({ x }, i) => i === 0 || x >= frames[i - 1].x);

describe.each(Array.from({ length: 12 }, (_, i) => i + 1))('through 100 ms of round trip, seed %i', (seed) => {
  test.each([2, 10, 15, 60])(
    'a curve at %i Hz is drawn evenly, where its owner was at the time that is shown',
    (sendHz) => {
      const frames = during(play({ path: circle, seed, sendHz }), 3000, 12_000);
      expect(unevenShare(frames)).toBeLessThanOrEqual(0.03);
      // A chord of half a second lies 0.11 inside the circle.
      const misses = frames.map(({ x, y, shownMs }) => Math.hypot(x - circle(shownMs).x, y - circle(shownMs).y));
      expect(misses.toSorted((a, b) => a - b)[Math.floor(0.97 * misses.length)]).toBeLessThan(0.15);
      expect(Math.max(...frames.map(({ ms, shownMs }) => ms - shownMs))).toBeLessThan(
        320 + 1000 / Math.min(sendHz, 10),
      );
    },
  );

  test("a sender's first moves, timed before it has measured the clock, leave no lasting delay", () => {
    const frames = play({ path: line, seed, claim: (ms) => (ms < 200 ? ms - 65 : ms) });
    expect(mostBehindMs(during(frames, 3500, 12_000))).toBeLessThan(360);
  });

  test('stops are never overshot, and a start is no leap', () => {
    const walkedMs = (ms) => 1000 * Math.floor(ms / 2000) + Math.min(ms % 2000, 1000);
    const frames = play({ path: (ms) => line(walkedMs(ms)), seed });
    expect(neverBack(frames)).toBe(true);
    for (const { ms, x } of frames) expect(x).toBeLessThanOrEqual(line(walkedMs(Math.min(ms, 12_000))).x + 1e-9);
    expect(during(frames, 1600, 2000).map(({ x }) => x)).toEqual(during(frames, 1600, 2000).map(() => 6));
    expect(Math.max(...frames.map(({ step }) => step))).toBeLessThan(2.3 * SPEED * FRAME_MS);
  });

  test('a jump is never drawn on its way', () => {
    const frames = play({ path: (ms) => ({ x: line(ms).x + (ms > 5000 ? 1000 : 0), y: 0, jump: ms > 5000 }), seed });
    expect(frames.filter(({ x }) => x > 31 && x < 1030)).toEqual([]);
    expect(frames.filter(({ step }) => step > 1)).toHaveLength(1);
  });

  test('packets that come in bunches are drawn evenly', () => {
    const frames = during(play({ path: line, seed, arrival: (ms) => 250 * Math.ceil(ms / 250) }), 3000, 12_000);
    expect(unevenShare(frames)).toBeLessThanOrEqual(0.03);
  });

  test.each([900, 3000])('after a stall of %i ms it catches up', (stallMs) => {
    const arrival = (ms) => (ms > 2000 ? Math.max(ms, 2000 + stallMs) : ms);
    const frames = play({ path: line, seed, arrival, forMs: 20_000 });
    expect(neverBack(frames)).toBe(true);
    expect(mostBehindMs(during(frames, 5500 + stallMs, 16_000))).toBeLessThan(700);
    expect(mostBehindMs(during(frames, 15_000 + stallMs, 20_000))).toBeLessThan(420);
    expect(unevenShare(during(frames, 4000 + stallMs, 16_000))).toBeLessThanOrEqual(0.03);
  });

  test.each([
    ['an hour ahead', (ms) => ms + 3_600_000],
    ['an hour behind', (ms) => ms - 3_600_000],
    ['stuck', () => 0],
    ['running backwards', (ms) => -ms],
    ['random', (ms, random) => ms + 4000 * (random() - 0.5)],
  ])('a sender whose clock is %s is drawn on its path, under a second late', (_, claim) => {
    const frames = play({ path: line, seed, claim });
    expect(neverBack(frames)).toBe(true);
    expect(frames.every(({ ms, x }) => x <= line(ms).x)).toBe(true);
    expect(mostBehindMs(during(frames, 0, 12_000))).toBeLessThan(1000);
    expect(frames.at(-1).x).toBeGreaterThan(line(11_900).x);
  });
});

test('a step after a rest takes one tick, with its height', () => {
  const { move, at } = watched({ tickHz: 10 }, { z: 0 });
  move(5000, { x: 10, z: 2 });
  expect([at(5110), at(5160), at(9000)]).toEqual([
    { x: 0, y: 0, z: 0 },
    { x: 5, y: 0, z: 1 },
    { x: 10, y: 0, z: 2 },
  ]);
});

test('a far hop is drawn at its own rate', () => {
  const { move, at } = watched({ tickHz: 10, hopHz: [30, 1] }, { hop: 3 });
  for (const step of [1, 2, 3]) move(1000 * step, { x: 10 * step });
  const { x } = at(3100);
  expect(at(3600).x - x).toBeCloseTo(5);
});

test.each([
  [360, 350, 30, 370],
  [2 * Math.PI, -3, 3, -Math.PI],
])('a heading turns the short way round %d, and only if the game asks', (fullTurn, from, to, halfway) => {
  const { move, at } = watched({ tickHz: 10 }, { heading: from });
  move(5000, { heading: to });
  expect(at(5160)).toEqual({ x: 0, y: 0 });
  expect(at(5160, fullTurn).heading).toBeCloseTo(halfway);
  expect(at(6000, fullTurn).heading).toBe(to);
});

test.each([-3_600_000, 3_600_000])("it goes on when the server's clock is set by %i ms", (shiftMs) => {
  const { move, at } = watched({ tickHz: 10 });
  for (let ms = 100; ms <= 4000; ms += 100) move(ms, { x: ms }, { time: EPOCH_MS + ms + (ms > 2000 ? shiftMs : 0) });
  const { x } = at(4000);
  expect(x).toBeGreaterThan(3500);
  expect(at(4050).x - x).toBeLessThan(60);
});

test.each([
  ['180 degrees', { lat: 0, lng: 179 }, { lat: 0, lng: -177 }, { lat: 0, lng: -179 }],
  ['a pole', { lat: 89, lng: 10 }, { lat: 87, lng: -170 }, { lat: 89, lng: -170 }],
])('a step over %s takes the short way', (_, from, to, halfway) => {
  const { move, at } = watched({ tickHz: 10 }, from);
  move(5000, to);
  expect(at(5160)).toEqual({ lat: expect.closeTo(halfway.lat), lng: expect.closeTo(halfway.lng) });
  expect(at(5300)).toEqual(to);
});
