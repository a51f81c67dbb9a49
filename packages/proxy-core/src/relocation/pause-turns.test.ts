import { expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../runtime/src/process/system-clock.ts';
import { PauseTurns, TURN_LIMIT_MS } from './pause-turns.ts';

function queue(count: number, leftMs = Infinity) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const turns = new PauseTurns(SYSTEM_CLOCK);
  turns.deadlineMs = performance.now() + leftMs;
  const clients = Array.from({ length: count }, () => ({}));
  const started = [];
  for (const [index, client] of clients.entries()) turns.take(client, () => started.push(index));
  return { turns, clients, started };
}

test('32 clients pause at a time, in order, and one that has given up is passed over', () => {
  const { turns, clients, started } = queue(40);
  expect(started).toHaveLength(32);
  for (const index of [32, 0, 0, 1]) turns.end(clients[index]);
  expect(started.slice(32)).toEqual([33, 34]);
});

test.each([
  [Infinity, TURN_LIMIT_MS],
  [3000, 1500],
])('with %d ms left, the others start after %i ms, once each', (leftMs, waitMs) => {
  const { turns, clients, started } = queue(100, leftMs);
  vi.advanceTimersByTime(waitMs - 10);
  expect(started).toHaveLength(32);
  vi.advanceTimersByTime(10);
  expect(started).toHaveLength(100);
  for (const client of clients) turns.end(client);
  vi.runAllTimers();
  expect(started).toEqual([...clients.keys()]);
});
