import { expect, test } from 'vitest';
import { Pacer } from './pacer.ts';

/** Runs ticks on the pacer's own schedule, and returns the time between each and the next. */
function runner(pacer) {
  const run = (ticks, workMs, delayMs = 0) =>
    Array.from({ length: ticks }, (_, tick) => {
      const startMs = run.nowMs;
      const endMs = startMs + (typeof workMs === 'number' ? workMs : workMs(tick));
      pacer.record(endMs - startMs, delayMs, endMs);
      run.nowMs = pacer.nextTickAfter(endMs);
      return run.nowMs - startMs;
    });
  run.nowMs = 1_800_000_000_000;
  return run;
}

test('ticks fall on multiples of the period, strictly after the moment given', () => {
  expect([1000, 1001, 1099].map((unixMs) => new Pacer(10).nextTickAfter(unixMs))).toEqual([1100, 1100, 1100]);
});

test.each([7, 30, 60])('at %i Hz, whose period is no whole number, no tick is lost or doubled', (tickHz) => {
  for (const gapMs of runner(new Pacer(tickHz))(500, 1)) expect(gapMs).toBeCloseTo(1000 / tickHz, 2);
});

test('one slow tick is not made up for, and changes nothing after it', () => {
  const pacer = new Pacer(10);
  const run = runner(pacer);
  expect(run(5, (tick) => (tick === 2 ? 250 : 20))).toEqual([100, 100, 300, 100, 100]);
  expect(pacer.pace(run.nowMs).lateForMs).toBe(0);
});

test.each([
  [70, 100],
  [90, 200],
  [200, 300],
  [900, 1000],
])('ticks of %i ms come evenly every %i ms', (workMs, gapMs) => {
  const pacer = new Pacer(10);
  const run = runner(pacer);
  run(60, workMs);
  expect(new Set(run(20, workMs))).toEqual(new Set([gapMs]));
  expect(pacer.pace(run.nowMs).busy).toBeCloseTo(workMs / 100);
});

test('work that hovers round the limit does not make the pace flap', () => {
  const run = runner(new Pacer(10));
  const hovering = (tick) => (Math.floor(tick / 15) % 2 ? 72 : 88);
  run(30, hovering);
  expect(new Set(run(90, hovering))).toEqual(new Set([200]));
});

test('lateness is counted for as long as it lasts, and the full pace returns', () => {
  const pacer = new Pacer(10);
  const run = runner(pacer);
  run(20, 200);
  const before = pacer.pace(run.nowMs).lateForMs;
  run(10, 200);
  expect(before).toBeGreaterThan(0);
  expect(pacer.pace(run.nowMs).lateForMs).toBe(before + 3000);
  expect(run(20, 10).at(-1)).toBe(100);
  expect(pacer.pace(run.nowMs).lateForMs).toBe(0);
});

test('a shard whose ticks begin late is late, though not busy', () => {
  const pacer = new Pacer(10);
  const run = runner(pacer);
  run(30, 5, 300);
  expect(pacer.pace(run.nowMs).lateForMs).toBeGreaterThan(1000);
  expect(pacer.pace(run.nowMs).busy).toBeLessThan(0.1);
});

test('a stall in the middle of a tick is not taken for work', () => {
  const pacer = new Pacer(10);
  const run = runner(pacer);
  run(10, 2);
  run(1, 4000);
  expect(pacer.pace(run.nowMs)).toMatchObject({ lateForMs: 0, busy: expect.toSatisfy((busy) => busy < 0.4) });
  expect(run(3, 2)).toEqual([100, 100, 100]);
});
