import { SignJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { bareGateway, gatewayTo } from './support.ts';

const ROOMY = { maxDataBytes: 262_144, maxFrameBytes: 300_000, sendBytesPerSecond: 1e9, pingIntervalMs: 600_000 };

/** 15 MB, which is well past what the kernel buffers for a loopback socket. */
const MESSAGES = 60;
const DATA = 'x'.repeat(250_000);
const ROUNDS = 20;

/** A gateway stops reading and falls behind. A client on the same proxy must see every change meanwhile. */
async function stall(codec, settings) {
  const { proxies, apiKey } = await devFleet({ ...ROOMY, tickHz: 60, ...settings });
  const slow = await bareGateway(proxies[0], apiKey, codec);
  await slow.request({ type: 'join', avatar: 0, id: 'slow', x: 0, y: 0 });
  const talker = await Client.join(proxies[0], 'binary', { id: 'talker', x: 1, y: 0 });
  const listener = await Client.join(proxies[0], 'binary', { x: 0, y: 1 });
  await Promise.all([slow.sees('talker'), talker.sees('slow')]);
  slow.socket.pause();
  for (let sent = 0; sent < MESSAGES; sent++) await talker.request({ type: 'send', to: 'slow', data: DATA });
  const { updates } = slow;
  for (let round = 1; round <= ROUNDS; round++) {
    talker.move({ x: 1, y: round / 100 });
    talker.send({ type: 'state', state: round });
    await listener.sees('talker', { y: round / 100, state: round });
  }
  slow.socket.resume();
  return { slow, updates };
}

describe.each(CODECS)('in %s', (codec) => {
  test('only the grant or the key opens a gateway', async () => {
    const jwtSecret = 'a-secret-of-more-than-thirty-two-characters';
    const [guarded, open] = [await devFleet({ jwtSecret }), await devFleet()];
    const sign = (grants) =>
      new SignJWT({ sub: 'server', grants })
        .setProtectedHeader({ alg: 'HS256' })
        .setExpirationTime('1h')
        .sign(Buffer.from(jwtSecret));
    await expect(gatewayTo(open.url, 'guess', codec)).rejects.toThrow('gateway grant');
    await expect(gatewayTo(guarded.url, await sign(['spectator']), codec)).rejects.toThrow('gateway grant');
    await expect(gatewayTo(guarded.url, 'guess', codec)).rejects.toMatchObject({ code: 'unauthorized' });
    const gateway = await gatewayTo(guarded.url, await sign(['gateway']), codec);
    expect((await gateway.join({ id: 'anybody', x: 0, y: 0 })).id).toBe('anybody');
  });

  test('bad input and limits get errors that name the avatar, and the connection goes on', async () => {
    const { proxies, apiKey } = await devFleet({ maxGatewayAvatars: 2, messagesPerSecond: 1, messageBurst: 3 });
    const client = await bareGateway(proxies[0], apiKey, codec);
    const at = { x: 0, y: 0 };
    for (const [message, answer] of [
      [
        { type: 'join', avatar: 1, id: 'a', ...at },
        { type: 'joined', avatar: 1, id: 'a', resumed: false },
      ],
      [
        { type: 'join', avatar: 1, ...at },
        { code: 'already_joined', avatar: 1 },
      ],
      [
        { type: 'join', ...at },
        { code: 'bad_message', message: 'avatar is missing' },
      ],
      [
        { type: 'join', avatar: 2, x: 'a', y: 0 },
        { code: 'bad_message', avatar: 2 },
      ],
      [{ type: 'join', avatar: 2, id: 'b', x: 1, y: 0 }, { type: 'joined' }],
      [
        { type: 'join', avatar: 3, ...at },
        { code: 'overloaded', avatar: 3 },
      ],
      [
        { type: 'state', avatar: 3, state: 1 },
        { code: 'not_joined', avatar: 3 },
      ],
      [{ type: 'moves', moves: [{ avatar: 1, x: 1e9, y: 0 }] }, { message: expect.stringContaining('moves.0.x') }],
      [{ type: 'gateway', token: apiKey }, { code: 'bad_message' }],
      [{ type: 'moves', moves: [{ avatar: 1, x: 2, y: 2 }] }, { type: 'ack' }],
    ])
      expect(await client.request(message), JSON.stringify(message)).toMatchObject(answer);
    for (let state = 0; state < 6; state++) client.send({ type: 'state', avatar: 1, state });
    await until(() => expect(client.inbox.at(-1)).toMatchObject({ code: 'rate_limited', avatar: 1 }));
    expect(await client.request({ type: 'state', avatar: 2, state: 1 })).toMatchObject({ type: 'ack' });

    const player = await Client.join(proxies[0], codec, { x: 5, y: 5 });
    expect(await player.request({ type: 'gateway', token: apiKey })).toMatchObject({ code: 'already_joined' });
  });

  test('the first update does not wait for joins that were refused', async () => {
    const { proxies, apiKey } = await devFleet({ maxGatewayAvatars: 1, resumeGraceMs: 600_000 });
    await Client.join(proxies[0], codec, { id: 'ada', x: 5, y: 5 });
    const gateway = await Client.open(proxies[0], codec);
    await gateway.request({ type: 'gateway', token: apiKey, resuming: 3 });
    for (const avatar of [1, 1, 2]) await gateway.request({ type: 'join', avatar, x: 0, y: 0 });
    await gateway.sees('ada');
  });

  test('a gateway that stalls delays nobody, loses no message, and gets merged updates', async () => {
    const { slow, updates } = await stall(codec, { maxStallMs: 600_000 });
    await slow.sees('talker', { y: ROUNDS / 100, state: ROUNDS });
    expect(slow.all('message')).toHaveLength(MESSAGES);
    expect(slow.updates - updates).toBeLessThan(ROUNDS / 2);
    expect(slow.resets).toBe(1);
  });

  test.each([
    ['stays stalled', { maxStallMs: 100 }],
    ['leaves too many messages unread', { maxStallMs: 600_000, maxGatewayQueuedBytes: 1e6 }],
  ])('one that %s is closed with 4008', async (_, settings) => {
    const { slow } = await stall(codec, settings);
    expect(await slow.closed).toBe(4008);
  });
});
