import { describe, expect, test } from 'vitest';
import { createCrowd, MODELS, MoveSchedule } from './index.ts';

function walk(crowd, seconds, step = 0.5) {
  for (let time = 0; time < seconds; time += step) for (let i = 0; i < crowd.count; i++) crowd.advance(i, step);
  return crowd;
}

/** For each avatar, the density of the square cell that it stands in, in ascending order. */
function densities({ x, y }, side) {
  const cells = new Map();
  const keys = Array.from(x, (_, i) => `${Math.floor(x[i] / side)},${Math.floor(y[i] / side)}`);
  for (const key of keys) cells.set(key, (cells.get(key) ?? 0) + 1);
  return Float64Array.from(keys, (key) => cells.get(key) / side ** 2).sort();
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const spread = ({ x, y }) => Math.sqrt(mean(x.map((_, i) => (x[i] - mean(x)) ** 2 + (y[i] - mean(y)) ** 2)));

test.each(MODELS)('%s depends on its seed alone, moves, and stays in bounds', (model) => {
  const [first, again, other] = [1, 1, 2].map((seed) => walk(createCrowd({ model, count: 90, seed }), 301));
  expect(first.x).toEqual(again.x);
  expect(first.x).not.toEqual(other.x);
  expect(first.x).not.toEqual(createCrowd({ model, count: 90, seed: 1 }).x);
  expect(Math.max(...first.x.map(Math.abs), ...first.y.map(Math.abs))).toBeLessThan(60);
});

describe('the standard crowd', () => {
  test.each([1000, 22_000, 200_000])('of %i peaks at about one a square unit, before and after an hour', (count) => {
    const crowd = createCrowd({ model: 'power-law', count, seed: 7 });
    const before = densities(crowd, 8);
    const after = densities(walk(crowd, 3600, 1800), 8);
    for (const cells of [before, after]) {
      expect(cells[Math.floor(count * 0.9)]).toBeGreaterThan(0.8);
      expect(cells[Math.floor(count * 0.9)]).toBeLessThan(1.25);
      expect(cells[Math.floor(count * 0.1)]).toBeLessThan(0.1);
    }
    expect(mean(after) / mean(before)).toBeCloseTo(1, 0.7);
  });

  test('of ten keeps its spread', () => {
    const crowds = Array.from({ length: 300 }, (_, seed) => createCrowd({ model: 'power-law', count: 10, seed }));
    const before = mean(crowds.map(spread));
    expect(mean(crowds.map((crowd) => spread(walk(crowd, 600, 60)))) / before).toBeCloseTo(1, 1);
  });

  test('walks 1.4 units a second', () => {
    const crowd = createCrowd({ model: 'power-law', count: 1000, seed: 3 });
    const [x, y] = [crowd.x.slice(), crowd.y.slice()];
    walk(crowd, 0.5);
    const strides = x.map((_, i) => Math.hypot(crowd.x[i] - x[i], crowd.y[i] - y[i])).sort();
    expect(strides[100]).toBeCloseTo(0.7, 9);
    expect(strides[999]).toBeCloseTo(0.7, 9);
  });
});

test('a flock stays together without collapsing', () => {
  const { x, y } = walk(createCrowd({ model: 'flocking', count: 400, seed: 1 }), 120);
  const flock = spread({ x: x.subarray(0, 40), y: y.subarray(0, 40) });
  expect(flock).toBeGreaterThan(1.5);
  expect(flock).toBeLessThan(spread({ x, y }) / 3);
});

test('a flash crowd gathers and goes home', () => {
  const crowd = createCrowd({ model: 'flash-crowd', count: 200, seed: 1 });
  const home = spread(crowd);
  const spreads = Array.from({ length: 20 }, () => spread(walk(crowd, 1)));
  const tightest = spreads.indexOf(Math.min(...spreads));
  expect(spreads[tightest]).toBeLessThan(home / 5);
  expect(Math.max(...spreads.slice(tightest))).toBeCloseTo(home);
});

describe('a move schedule', () => {
  test.each([1, 7, 1000])('moves each of %i once an interval, however time is cut', (count) => {
    const schedule = new MoveSchedule({ count, intervalMs: 500, seed: 1 });
    const moves = new Array(count).fill(0);
    for (let time = 0; time < 3000; time += 120) for (const index of schedule.due(time, time + 120)) moves[index]++;
    expect(moves).toEqual(new Array(count).fill(6));
  });

  test('spreads the phases, and names nobody twice in a long span', () => {
    const schedule = new MoveSchedule({ count: 1000, intervalMs: 4000, seed: 1 });
    expect(schedule.due(300, 400)).toHaveLength(25);
    expect([...schedule.due(100, 99_000).toSorted()]).toEqual(Array.from({ length: 1000 }, (_, i) => i));
  });
});
