import { once } from 'node:events';
import { SETTINGS } from '@kiwano/features';
import { LIMITS, limitsOf } from '@kiwano/protocol';
import { describe, expect, test } from 'vitest';
import WebSocket from 'ws';
import { Client, CODECS, devFleet, player, until } from '../../support/client.ts';

async function pair(codec, settings) {
  const fleet = await devFleet(settings);
  const ada = await Client.join(fleet.proxies[0], codec, { id: 'ada' });
  const bo = await Client.join(fleet.proxies[1], codec, { id: 'bo', x: 1 });
  await Promise.all([ada.sees('bo'), bo.sees('ada')]);
  return { ...fleet, ada, bo };
}

test("the settings' defaults are the protocol's", () => expect(limitsOf(SETTINGS.defaults('proxy'))).toEqual(LIMITS));

describe.each(CODECS)('in %s', (codec) => {
  test('sizes follow the settings, which the welcome passes on', async () => {
    const sizes = { maxFrameBytes: 4096, maxStateBytes: 2000, maxDataBytes: 100, maxNesting: 2 };
    const { ada, bo, proxies } = await pair(codec, sizes);
    expect(ada.welcome.world).toMatchObject(sizes);
    for (const [message, problem] of [
      [{ type: 'state', state: 'x'.repeat(1999) }, 'state takes 2001 bytes as JSON, over the limit of 2000'],
      [{ type: 'send', data: 'é'.repeat(50) }, 'data takes 102 bytes as JSON, over the limit of 100'],
      [{ type: 'send', data: [[[]]] }, 'data is nested more than 2 deep'],
    ]) {
      expect(await ada.request(message)).toMatchObject({ code: 'bad_message', message: problem });
    }
    const state = 'x'.repeat(1998);
    await player(proxies[0], { id: 'cy', x: 0, y: 1, state, codec });
    await bo.sees('cy', { state });
    ada.send({ type: 'ping', padding: 'x'.repeat(4096) });
    expect(await ada.closed).toBe(1009);
  });

  test('messages past the burst are refused, while moves merge and a leave still passes', async () => {
    const { ada, bo } = await pair(codec, { messagesPerSecond: 1, messageBurst: 6 });
    for (let number = 0; number < 20; number++) ada.send({ type: 'send', data: number, ref: `send ${number}` });
    for (let step = 1; step <= 20; step++) ada.move({ x: 0, y: step });
    await bo.sees('ada', { y: 20 });
    await until(() => expect(ada.all('ack').length + ada.all('error').length).toBe(20));
    const taken = ada.all('ack').map(({ ref }) => Number(ref.split(' ')[1]));
    expect(taken.slice(0, 5)).toEqual([0, 1, 2, 3, 4]);
    expect(ada.all('error').at(-1)).toMatchObject({ code: 'rate_limited', retryAfterMs: expect.any(Number) });
    await until(() => expect(bo.all('message').map(({ data }) => data)).toEqual(taken));
    ada.send({ type: 'leave' });
    await until(() => expect(bo.departed).toEqual(['ada']));
  });

  test('a flood of moves is no error, before the welcome or after, and the last one counts', async () => {
    const { bo, proxies } = await pair(codec, {});
    const cy = await Client.open(proxies[0], codec);
    cy.send({ type: 'join', id: 'cy', x: 0, y: 0 });
    for (let step = 1; step <= 2000; step++) cy.move({ x: 2, y: step / 100 });
    await bo.sees('cy', { y: 20 });
    expect(cy.all('error')).toEqual([]);
  });

  test('data and state share one budget of bytes', async () => {
    const { ada, bo } = await pair(codec, { sendBytesPerSecond: 1, maxDataBytes: 2000 });
    const text = 'x'.repeat(900);
    expect((await ada.request({ type: 'send', data: text })).type).toBe('ack');
    expect((await ada.request({ type: 'state', state: text })).type).toBe('ack');
    const refused = { code: 'rate_limited', message: 'over the limit of 1 bytes of data and state a second' };
    expect(await ada.request({ type: 'send', data: text })).toMatchObject(refused);
    expect(await ada.request({ type: 'state', state: [text] })).toMatchObject(refused);
    ada.send({ type: 'send', data: 'small' });
    await until(() => expect(bo.all('message').map(({ data }) => data)).toEqual([text, 'small']));
    await bo.sees('ada', { state: text });
  });

  test('the speed limit holds for moves, and for a resume on any proxy', async () => {
    const { ada, bo, proxies } = await pair(codec, { maxSpeed: 1 });
    const leap = { x: 0, y: 500 };
    expect(await ada.request({ type: 'move', ...leap })).toMatchObject({ code: 'too_fast', x: 0, y: 0 });
    for (const proxy of [1, 1, 0]) {
      const back = await ada.resumeAt(proxies[proxy], codec, leap);
      expect(back.welcome.resumed).toBe(true);
      await until(() => expect(back.all('error')).toMatchObject([{ code: 'too_fast', x: 0, y: 0 }]));
      expect(bo.view.get('ada')).toMatchObject({ x: 0, y: 0 });
    }
    const back = await ada.resumeAt(proxies[1], codec, { y: 1 });
    await bo.sees('ada', { y: 1 });
    // Many small steps are no faster than one large one.
    for (let step = 1; step <= 1000; step++) back.move({ x: 0, y: 1 + step / 4 });
    await until(() => expect(back.all('error').length).toBeGreaterThan(700));
  });
});

test("the SDK's last state arrives, though it changed faster than the rate", async () => {
  const { bo, proxies } = await pair('json', { messagesPerSecond: 5, messageBurst: 3 });
  const me = await player(proxies[0], { id: 'cy', x: 0, y: 1 });
  for (let state = 1; state <= 10; state++) me.setState(state);
  await bo.sees('cy', { state: 10 });
});

test('a socket without an avatar is closed in time, also after a leave', async () => {
  const { ada, bo, proxies } = await pair('json', { joinTimeoutMs: 1500 });
  const idle = await Client.open(proxies[0]);
  ada.send({ type: 'leave' });
  expect([await idle.closed, await ada.closed]).toEqual([4002, 4002]);
  expect((await bo.request({ type: 'ping' })).type).toBe('ack');
});

test('a full proxy refuses sockets, and the allocator passes it over until it has room', async () => {
  const { url, proxies } = await devFleet({ maxConnections: 1 });
  const offered = async () => (await (await fetch(`${url}/v1/connect`)).json()).url;
  const first = await Client.join(proxies[0], 'json', {});
  await Client.join(proxies[1], 'json', {});
  await expect(Client.open(proxies[0])).rejects.toThrow('503');
  const [, refusal] = await once(new WebSocket(proxies[0]), 'unexpected-response');
  expect(refusal.resume().headers).toMatchObject({ connection: 'close', 'retry-after': '1' });
  await expect.poll(offered).toBeUndefined();
  first.socket.close();
  await expect.poll(offered).toBe(proxies[0]);
  await Client.open(proxies[0]);
});

test('connections are counted by address, which only a trusted ingress may name', async () => {
  const from = (proxy, address) => Client.open(proxy, 'json', { headers: { 'x-forwarded-for': address } });
  const [direct] = (await devFleet({ maxConnectionsPerAddress: 1 })).proxies;
  await from(direct, '192.0.2.1');
  await expect(from(direct, '192.0.2.2')).rejects.toThrow('429');

  const [behind] = (await devFleet({ maxConnectionsPerAddress: 1, trustedIngress: '127.0.0.1, 10.0.0.0/8' })).proxies;
  const first = await from(behind, '192.0.2.1');
  for (const other of ['192.0.2.2', '2001:db8:0:1::1', '2001:db8:0:2::1']) await from(behind, other);
  for (const same of ['192.0.2.9, 192.0.2.1', '192.0.2.1:5000, 10.1.1.1', '::ffff:192.0.2.1', '[2001:db8:0:1::2]:80'])
    await expect(from(behind, same), same).rejects.toThrow('429');
  first.socket.terminate();
  await until(() => from(behind, '192.0.2.1'));
});
