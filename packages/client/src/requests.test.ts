import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ANSWER_TIMEOUT_MS } from './bounds.ts';
import { createRequests } from './requests.ts';
import { WORLD } from './testing/scripted-server.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a request that is never answered times out', async () => {
  const reply = createRequests(() => {}).start({ type: 'send', data: 1 });
  vi.advanceTimersByTime(ANSWER_TIMEOUT_MS);
  await expect(reply).rejects.toMatchObject({ code: 'timeout' });
});

test.each([
  ['messages', 1, WORLD.messagesPerSecond],
  ['bytes', 'x'.repeat(1022), WORLD.sendBytesPerSecond / 1024],
])('kept requests go out in order, within the rate of %s', (_, data, perSecond) => {
  const refs = [];
  const requests = createRequests(({ ref }) => refs.push(ref));
  requests.hold();
  for (let n = 0; n < 199; n++) requests.start({ type: 'send', data });
  vi.advanceTimersByTime(60_000);
  requests.release(WORLD);
  requests.start({ type: 'send', data });
  for (let seconds = 0; seconds < 200 / perSecond + 1; seconds++) {
    expect(refs.length).toBeLessThanOrEqual((seconds + 0.5) * perSecond);
    vi.advanceTimersByTime(1000);
  }
  expect(refs).toEqual(Array.from({ length: 200 }, (_, index) => index + 1));
});
