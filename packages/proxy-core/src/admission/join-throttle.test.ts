import { expect, test } from 'vitest';
import { JoinThrottle } from './join-throttle.ts';

const take = (throttle, count, nowMs) => Array.from({ length: count }, () => throttle.take(nowMs));

test('a few joins pass at once, the next wait, and the rest each get a time to return', () => {
  expect(take(new JoinThrottle(2), 10, 0)).toEqual([
    ...[0, 0, 500, 1000, 1500, 2000, 2500, 3000].map((waitMs) => ({ waitMs })),
    { retryAfterMs: 3500 },
    { retryAfterMs: 4000 },
  ]);
});

test('all who return at their time are admitted at once, and the throttle then recovers', () => {
  const throttle = new JoinThrottle(250);
  const returns = take(throttle, 10_000, 0).flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
  expect(returns).toHaveLength(9124);
  expect(new Set(returns.map((nowMs) => throttle.take(nowMs).waitMs))).toEqual(new Set([0]));
  expect(take(throttle, 100, returns.at(-1) + 1000)).toEqual(Array(100).fill({ waitMs: 0 }));
});

test('nobody is sent away for over a minute', () => {
  expect(take(new JoinThrottle(1), 1000, 0).at(-1)).toEqual({ retryAfterMs: 60_000 });
});
