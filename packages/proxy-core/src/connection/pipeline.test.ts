import { expect, test } from 'vitest';
import { pipeline } from './pipeline.ts';

test('waiting moves stay apart until there are too many, and take no room from other messages', () => {
  const waiting = [];
  for (let x = 0; x < 1000; x++) expect(pipeline(waiting, { type: 'move', x, y: 0 })).toBeUndefined();
  expect(waiting.map(({ x }) => x)).toEqual([...Array(128).keys(), 999]);
  const refusals = Array.from({ length: 128 }, () => pipeline(waiting, { type: 'ping' })?.code);
  expect(refusals).toEqual([...Array(127).fill(undefined), 'rate_limited']);
});
