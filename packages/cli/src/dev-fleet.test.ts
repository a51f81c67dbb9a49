import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import { startDevFleet } from './dev-fleet.ts';

async function start(overrides) {
  const fleet = await startDevFleet(overrides);
  onTestFinished(fleet.stop);
  const headers = { authorization: `Bearer ${fleet.apiKey}` };
  return { ...fleet, report: async () => (await fetch(`${fleet.url}/v1/fleet`, { headers })).json() };
}

const total = (list, field) => list.reduce((sum, each) => sum + each[field], 0);

test('it is whole and ready when it resolves, on one port', async () => {
  const { url, report } = await start({ shards: 3, proxies: 2 });
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
  const { shards, proxies } = await report();
  expect(shards).toHaveLength(3);
  expect(proxies.map((proxy) => proxy.url)).toEqual([0, 1].map((i) => `${url.replace('http', 'ws')}/ws/${i}`));

  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  for (const role of ['allocator', 'dispatcher', 'proxy', 'shard']) expect(lines.join()).toContain(`role="${role}"`);
  expect(new Set(lines).size).toBe(lines.length);
});

test('bots join through every proxy', async () => {
  const { report } = await start({ bots: 20 });
  await expect.poll(async () => total((await report()).shards, 'hosted')).toBe(20);
  await expect.poll(async () => (await report()).proxies.every(({ connections }) => connections > 0)).toBe(true);
});

test.each([
  [{ host: '0.0.0.0' }, 'ws://game.example:8000/ws/0'],
  [{ advertise: 'wss://play.example/kiwano/' }, 'wss://play.example/kiwano/ws/0'],
])('with %j, a client that came by game.example:8000 is sent to %s', async (settings, expected) => {
  const { url } = await start({ ...settings, shards: 1, proxies: 1 });
  const [response] = await once(get(`${url}/v1/connect`, { headers: { host: 'game.example:8000' } }), 'response');
  expect(await json(response)).toEqual({ url: expected });
});

test('a client that came through an HTTPS tunnel is sent back through it', async () => {
  const { url } = await start({ shards: 1, proxies: 1 });
  const headers = { 'x-forwarded-host': 'game.example, inner.example', 'x-forwarded-proto': 'https, http' };
  expect(await (await fetch(`${url}/v1/connect`, { headers })).json()).toEqual({ url: 'wss://game.example/ws/0' });
});

test('a WebSocket on an unknown path gets 404', async () => {
  const { url } = await start({ shards: 1, proxies: 1 });
  const headers = { connection: 'upgrade', upgrade: 'websocket' };
  const [response] = await once(get(`${url}/ws/9`, { headers }), 'response');
  expect(response.resume().statusCode).toBe(404);
});

test('its port is taken until it stops', async () => {
  const first = await start({ shards: 1, proxies: 1, bots: 2, port: await freePort() });
  const settings = { shards: 1, proxies: 1, port: Number(new URL(first.url).port) };
  await expect(startDevFleet(settings)).rejects.toThrow('choose another --port');
  await first.stop();
  expect((await start(settings)).url).toBe(first.url);
});
