import { LIMITS } from '@kiwano/protocol';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { KiwanoError } from './error.ts';
import { putObject } from './object-writes.ts';
import { createRequests } from './requests.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** The version, or the code of the error. */
async function outcomeOf(ask) {
  const writer = { limits: () => LIMITS, alive: () => true, ask };
  const outcome = putObject(writer, { id: 'a', x: 0, y: 0 }).catch(({ code }) => code);
  await vi.runAllTimersAsync();
  return outcome;
}

test.for([
  { answers: ['backlog', 7], outcome: 'backlog' },
  { answers: ['closed', 'backlog', 'rate_limited', 7], outcome: 7 },
  { answers: ['closed', 'backlog'], outcome: 'closed' },
  { answers: ['unavailable', 'rate_limited'], outcome: 'unavailable' },
  { answers: ['closed', 'conflict'], outcome: 'conflict' },
  { answers: ['closed', 'conflict'], lastTakesMs: 60_000, outcome: 'timeout' },
  { answers: ['conflict'], lastTakesMs: 60_000, outcome: 'conflict' },
])('a write that is answered $answers ends as $outcome', async ({ answers, lastTakesMs = 0, outcome }) => {
  let tries = 0;
  const ask = async () => {
    // The last answer repeats.
    const answer = answers[Math.min(tries++, answers.length - 1)];
    if (tries >= answers.length) vi.setSystemTime(Date.now() + lastTakesMs);
    if (typeof answer === 'string') throw new KiwanoError(answer, answer);
    return { version: answer };
  };
  expect(await outcomeOf(ask)).toBe(outcome);
});

test('a write in doubt is not sent again after a disconnection that outlasts its key', async () => {
  const send = vi.fn();
  const requests = createRequests(send);
  setTimeout(() => requests.hold(new KiwanoError('closed', 'the connection broke')), 10);
  setTimeout(() => requests.release(), 61_000);
  expect(await outcomeOf((message, sendByMs) => requests.start(message, sendByMs))).toBe('timeout');
  expect(send).toHaveBeenCalledOnce();
});
