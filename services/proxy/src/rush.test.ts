import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pulses } from './pulses.ts';
import { Rush } from './rush.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'clearInterval', 'setImmediate'] }));
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function stoppedClock() {
  const clock = { nowMs: 0 };
  vi.spyOn(performance, 'now').mockImplementation(() => clock.nowMs);
  return clock;
}

test('a rush begins past 100 upgrades in a second, and ends a while after the last', () => {
  const clock = stoppedClock();
  const rush = new Rush();
  const upgrade = (count) => Array.from({ length: count }, () => rush.noteUpgrade());
  expect(upgrade(100)).not.toContain(true);
  clock.nowMs = 1000;
  expect(upgrade(102).indexOf(true)).toBe(100);
  clock.nowMs = 3999;
  expect(rush.isNewcomer(1000)).toBe(true);
  expect(rush.isNewcomer(-27_000)).toBe(false);
  clock.nowMs = 4000;
  expect(rush.isNewcomer(1000)).toBe(false);
});

test('its jobs run in order, a few milliseconds of them at a time', () => {
  const clock = stoppedClock();
  const rush = new Rush();
  const done = [];
  for (let job = 0; job < 7; job++) rush.defer(() => (clock.nowMs = done.push(job)));
  vi.advanceTimersToNextTimer();
  expect(done).toEqual([0, 1]);
  vi.runAllTimers();
  expect(done).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test('in a hurry nobody is a newcomer, and the line has no rests', () => {
  const clock = stoppedClock();
  const rush = new Rush();
  const isRush = () => Array.from({ length: 200 }, () => rush.noteUpgrade()).includes(true);
  expect(isRush()).toBe(true);
  const job = vi.fn();
  for (let i = 0; i < 10; i++) rush.defer(job, 2);
  rush.hurry(10_000);
  vi.advanceTimersByTime(10);
  expect(job).toHaveBeenCalledTimes(10);
  expect([rush.isNewcomer(0), isRush()]).toEqual([false, false]);
  clock.nowMs = 10_000;
  expect(isRush()).toBe(true);
});

test('each pulse is checked once an interval, and never many at a time', () => {
  const pulses = new Pulses(1300);
  const checked = [];
  const forgetters = Array.from({ length: 100 }, (_, index) => pulses.add({ checkPulse: () => checked.push(index) }));
  forgetters[99]();
  vi.advanceTimersByTime(131);
  expect(checked).toHaveLength(10);
  vi.advanceTimersByTime(1170);
  expect(checked.toSorted((a, b) => a - b)).toEqual([...Array(99).keys()]);
  pulses.stop();
});
