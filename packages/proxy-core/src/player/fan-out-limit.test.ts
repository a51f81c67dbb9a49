import { SETTINGS } from '@kiwano/features';
import { expect, test } from 'vitest';
import { FanOutLimit } from './fan-out-limit.ts';

const settings = SETTINGS.defaults('proxy');

/** How many tries pass in a minute. */
function passed(perSecond, bytes, receivers, charge = 'charge') {
  const limit = new FanOutLimit(settings, 0);
  let count = 0;
  for (let i = 0; i < 60 * perSecond; i++) {
    const nowMs = (1000 * i) / perSecond;
    if (limit.refusal(nowMs)) continue;
    limit[charge](bytes, receivers, nowMs);
    count++;
  }
  return count;
}

test('of 58 large objects a second among 2,000 players, five pass', () => {
  expect(Math.round(passed(58, 280, 2000) / 60)).toBe(5);
});

test.each([
  ['the whole byte rate to a view of 100', 60, 273, 100, 'charge'],
  ['an object dragged among 2,000', 10, 60, 2000, 'charge'],
  ['chat to 5,000', 2, 200, 5000, 'charge'],
  ["a performer's state in every frame, to 2,000", 60, 200, 2000, 'chargeState'],
])('%s is never refused', (_, perSecond, bytes, receivers, charge) => {
  expect(passed(perSecond, bytes, receivers, charge)).toBe(60 * perSecond);
});

test('the default grows with --send-bytes-per-second', () => {
  const limit = new FanOutLimit({ ...settings, sendBytesPerSecond: 1_000_000 }, 0);
  limit.charge(1_000_000, 200, 0);
  expect(limit.refusal(0)).toBeUndefined();
});

test('a small state does not hide a large one in the same tick', () => {
  const limit = new FanOutLimit({ fanOutBytesPerSecond: 1000, tickHz: 10 }, 0);
  for (const bytes of [1, 300, 2]) limit.chargeState(bytes, 10, 0);
  expect(limit.refusal(0)).toMatchObject({ retryAfterMs: 2000 });
});

test('a quiet client saves ten seconds, and a debt ends when the refusal says', () => {
  const limit = new FanOutLimit({ fanOutBytesPerSecond: 1000, tickHz: 10 }, 0);
  limit.charge(872, 12, 60_000);
  expect(limit.refusal(60_000)).toMatchObject({ code: 'rate_limited', retryAfterMs: 2000 });
  expect(limit.refusal(61_500)).toMatchObject({ retryAfterMs: 500 });
  expect(limit.refusal(62_000)).toBeUndefined();
});
