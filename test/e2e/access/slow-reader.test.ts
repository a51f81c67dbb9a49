import { describe, expect, test } from 'vitest';
import { band, Client, CODECS, devFleet, exact, until } from '../../support/client.ts';

const DATA = 'x'.repeat(250_000);

/** Well past what the kernel buffers for a loopback socket. */
const MESSAGES = 60;

const CHATTY = {
  maxDataBytes: 262_144,
  maxFrameBytes: 300_000,
  sendBytesPerSecond: 1e9,
  pingIntervalMs: 600_000,
  tickHz: 60,
};

/** One client stops reading while another talks. The third must hear everything meanwhile. */
async function stall(codec, settings) {
  const fleet = await devFleet({ ...CHATTY, ...settings });
  const [slow, talker, listener] = await Promise.all(
    [0, 1, 2].map((i) => Client.join(fleet.proxies[0], codec, { x: i, y: i * i })),
  );
  await exact([slow, talker, listener]);
  slow.socket.pause();
  for (let sent = 1; sent <= MESSAGES; sent++) {
    talker.send({ type: 'send', data: DATA });
    talker.move({ x: 1, y: sent / 100 });
    await until(() => expect(listener.all('message').length).toBe(sent));
  }
  expect(listener.resets).toBe(1);
  return { ...fleet, slow, talker, listener };
}

describe.each(CODECS)('in %s', (codec) => {
  test('a reader that stalls misses messages, delays nobody, and catches up with a reset', async () => {
    const { slow, talker, listener } = await stall(codec, { maxStallMs: 600_000 });
    slow.socket.resume();
    await until(() => expect(slow.resets).toBe(2));
    await exact([slow, talker, listener]);
    expect(slow.all('message').length).toBeLessThan(MESSAGES);
  });

  test('one that stays stalled is closed with 4008, and can resume', async () => {
    const { slow, talker, listener, proxies } = await stall(codec, { maxStallMs: 100, resumeGraceMs: 60_000 });
    slow.socket.resume();
    expect(await slow.closed).toBe(4008);
    await exact([await slow.resumeAt(proxies[1], codec), talker, listener]);
    expect(listener.departed).toEqual([]);
  });

  test('a first view that is larger than the queue arrives', async () => {
    const { proxies } = await devFleet({ maxQueuedBytes: 1024 });
    const crowd = await band(proxies, 12, () => ({ state: 'x'.repeat(1000) }));
    const late = await Client.join(proxies[0], codec, { x: 15.5, y: 5 });
    expect(late.view.size).toBeGreaterThan(5);
    await exact([...crowd, late]);
  });
});
