import { expect, onTestFinished, test, vi } from 'vitest';
import { watchPulse } from './pulse.ts';

test('connections that fall silent together ping at different checks, once each, and give up together', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const startMs = Date.now();
  const [pingsMs, endsMs] = [[], []];
  const noteIn = (times) => () => times.push(Date.now() - startMs);
  for (let count = 0; count < 200; count++)
    watchPulse({ bytesReceived: 0, send: noteIn(pingsMs), abandon: noteIn(endsMs) }, 10_000);
  vi.advanceTimersByTime(5000);
  expect([pingsMs.length, new Set(pingsMs)]).toEqual([200, new Set([1000, 2000, 3000])]);
  expect(endsMs).toEqual(Array(200).fill(5000));
});
