import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inTurn } from './request-queue.ts';

test('64 requests run at a time for each allocator, and those who wait hear of progress or can give up', async () => {
  const ends = [];
  const told = new Set();
  const stops = Array.from({ length: 67 }, () => new AbortController());
  const results = stops.map(({ signal }, i) =>
    inTurn(
      () => new Promise((resolve, reject) => ends.push({ i, resolve, reject })),
      'a',
      signal,
      () => told.add(i),
    ).catch(String),
  );
  expect(await inTurn(async () => 'other', 'b', stops[0].signal)).toBe('other');
  expect(ends).toHaveLength(64);
  stops[64].abort('gave up');
  ends[0].reject('failed');
  await setImmediate();
  expect([ends.at(-1).i, [...told]]).toEqual([65, []]);
  ends[1].resolve('answered');
  await setImmediate();
  expect([ends.at(-1).i, [...told]]).toEqual([66, [66]]);
  expect(await Promise.all([results[0], results[1], results[64]])).toEqual(['failed', 'answered', 'gave up']);
});
