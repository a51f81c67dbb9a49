import { CORE_SETTINGS } from '@kiwano/runtime/pure';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../runtime/src/process/system-clock.ts';
import { SpeedLimit } from '../player/speed-limit.ts';
import { RateLimiter } from './rate-limiter.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'Date'] }).advanceTimersByTime(1000));
afterEach(() => void vi.useRealTimers());

const taken = (limiter, count, bytes) =>
  Array.from({ length: count }, () => limiter.spend(bytes)).filter((refusal) => !refusal).length;

test('by default 120 messages pass at once and then 60 a second, and the wait that is named is enough', () => {
  const limiter = new RateLimiter(CORE_SETTINGS.defaults('proxy'), SYSTEM_CLOCK);
  expect(taken(limiter, 200, 0)).toBe(120);
  vi.advanceTimersByTime(1000);
  expect(taken(limiter, 200, 0)).toBe(60);
  vi.advanceTimersByTime(limiter.spend(0).retryAfterMs);
  expect(taken(limiter, 200, 0)).toBe(1);
});

test('by default 16 KiB pass in a second, however long the quiet before', () => {
  const limiter = new RateLimiter(CORE_SETTINGS.defaults('proxy'), SYSTEM_CLOCK);
  for (const quietMs of [60_000, 1000]) {
    vi.advanceTimersByTime(quietMs);
    expect(taken(limiter, 50, 1024)).toBe(16);
  }
});

test('a move on every frame of a fast screen is read at once, and a flood at 1,500 frames a second', () => {
  const limiter = new RateLimiter(CORE_SETTINGS.defaults('proxy'), SYSTEM_CLOCK);
  for (let frame = 0; frame < 5000; frame++) {
    vi.advanceTimersByTime(4);
    expect(limiter.read(40)).toBe(0);
  }
  const pauses = Array.from({ length: 15_000 }, () => limiter.read(0));
  expect(Math.max(...pauses)).toBeGreaterThan(7999);
});

test('an avatar at the speed limit passes, in rare moves or in bunches, and a faster one does not', () => {
  const limit = new SpeedLimit(10, 'plane', SYSTEM_CLOCK, { x: 0, y: 0 });
  const step = (units) => limit.move({ x: limit.state.x + units, y: 0 })?.code;
  for (let round = 0; round < 20; round++) {
    vi.advanceTimersByTime(4000);
    expect(step(40)).toBeUndefined();
    vi.advanceTimersByTime(1500);
    for (let move = 0; move < 15; move++) expect(step(1)).toBeUndefined();
  }
  // The bunch has used 1.4 s of the 2 s that can be saved.
  expect([step(6), step(1)]).toEqual([undefined, 'too_fast']);
  expect(new SpeedLimit(10, 'plane', SYSTEM_CLOCK, limit.state).move({ x: limit.state.x + 1, y: 0 })?.code).toBe(
    'too_fast',
  );
});
