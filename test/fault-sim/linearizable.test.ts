import { expect, test } from 'vitest';
import { isLinearizable } from './linearizable.ts';

const write = (token, expects, startMs, answer?) => ({
  token,
  expects,
  startMs,
  endMs: answer ? startMs + 5 : Infinity,
  answer,
});
const [won, lost] = [true, false].map((written) => (version) => ({ written, version }));
const created = write(1, 0, 0, won(10));

test.each([
  ['a race with one winner', [created, write(2, 10, 10, lost(20)), write(3, 10, 11, won(20))], 3, true],
  ['an unanswered write that happened', [created, write(2, 10, 10), write(3, 10, 50, lost(77))], 2, true],
  ['one that did not', [created, write(2, 10, 10)], 1, true],
  ['two winners', [created, write(2, 10, 10, won(20)), write(3, 10, 11, won(30))], 3, false],
  ['a lost write', [created, write(2, 10, 10, won(20))], 1, false],
  [
    'a conflict with a write that began later',
    [created, write(2, 10, 10, lost(20)), write(3, 10, 30, won(20))],
    3,
    false,
  ],
  ['a create that applied twice', [created, write(undefined, 10, 10, won(20))], 1, false],
  ['a version that comes again', [created, write(undefined, 10, 10, won(20)), write(2, 0, 20, won(10))], 2, false],
])('the checker judges %s', (_, history, last, verdict) => {
  const versions = history.flatMap(({ token, answer }) => (token && answer?.written ? [[token, answer.version]] : []));
  // Another object has the version of the unanswered write.
  expect(isLinearizable(history, new Map([...versions, [99, 77]]), last)).toBe(verdict);
});
