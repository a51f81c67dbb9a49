import { expect, test } from 'vitest';
import { Client, devFleet, player, until } from '../../../../../test/support/client.ts';
import { apiOf, ODD_IDS } from '../../../../../test/support/server-api.ts';
import { gatewayTo } from '../../gateway/test/support.ts';
import { MAX_READERS } from '../api/event-reader.ts';
import { follow, stories } from './support.ts';

async function world(settings = {}) {
  const fleet = await devFleet({ events: true, ...settings });
  const api = apiOf(fleet);
  return { ...fleet, ...api, events: follow(api) };
}

test('without the flag, the route names it', async () => {
  const { get } = await world({ events: false });
  expect(await get('events')).toMatchObject({ status: 404, message: expect.stringContaining('--events') });
});

test('a visit has its join, travels and leave, through a resume on another proxy', async () => {
  const { proxies, events, metric } = await world();
  const first = await Client.join(proxies[0], 'json', { id: 'ada', x: 1.234, y: 2, heading: 3, space: 'hall' });
  await first.request({ type: 'travel', space: 'cave', x: 5, y: 6 });
  const second = await first.resumeAt(proxies[1], 'binary', { heading: 1 });
  second.move({ x: 7, y: 8, z: 9 });
  await second.request({ type: 'leave' });
  await until(async () => expect(await events()).toHaveLength(3));
  const all = await events();
  const same = { id: 'ada', visit: all[0].visit, time: expect.closeTo(Date.now(), -5) };
  expect(all).toEqual([
    { ...same, type: 'join', space: 'hall', x: 1.23, y: 2, heading: 3 },
    { ...same, type: 'travel', space: 'cave', from: 'hall', x: 5, y: 6, heading: 3 },
    { ...same, type: 'leave', space: 'cave', x: 7, y: 8, z: 9, heading: 1, reason: 'left' },
  ]);
  expect(await metric('kiwano_proxy_events_written_total')).toBe(3);
});

test('a leave says why', async () => {
  const { proxies, events, post } = await world({ resumeGraceMs: 100 });
  const [lost] = await Promise.all(['lost', 'kicked', 'banned'].map((id) => Client.join(proxies[0], 'json', { id })));
  lost.socket.terminate();
  await post('kick', { id: 'kicked' });
  await post('ban', { id: 'banned', seconds: 60 });
  await Client.turnedAway(proxies[1], 'json', { id: 'banned' });
  await until(async () =>
    expect(stories(await events())).toEqual({
      lost: ['join', 'lost'],
      kicked: ['join', 'kicked'],
      banned: ['join', 'banned'],
    }),
  );
});

test("a gateway's avatars have visits, and replace those of their ids", async () => {
  const { proxies, apiKey, events } = await world();
  const gateways = await Promise.all(proxies.map((url) => gatewayTo(url, apiKey, 'binary')));
  for (const gateway of gateways) await Promise.all(ODD_IDS.map((id) => gateway.join({ id, x: 0, y: 0 })));
  await gateways[1].close();
  const expected = Object.fromEntries(ODD_IDS.map((id) => [id, ['join', 'replaced', 'join', 'left']]));
  await until(async () => expect(stories(await events())).toEqual(expected));
});

test('on the sphere, an event has degrees', async () => {
  const { url, events } = await world({ geometry: 'sphere' });
  await player(url, { id: 'ada', lat: 48.8583701, lng: 2.2944813 });
  const [{ visit, time, ...join }] = await events();
  expect(join).toEqual({ type: 'join', id: 'ada', space: 'default', lat: 48.8583701, lng: 2.2944813 });
});

test('a reader waits for the next event, is told when it has fallen behind, and has limits', async () => {
  const { url, apiKey, proxies, get } = await world({ eventRetentionBytes: 1024 });
  const { next: after } = await get('events');
  expect(await get('events', { after, waitMs: 50 })).toEqual({ status: 200, events: [], next: after });
  for (const query of [{ after: 'x' }, { waitMs: 30_001 }, { limit: 0 }, { limit: 1001 }, { since: after }])
    expect(await get('events', query)).toMatchObject({ status: 400, code: 'bad_request' });

  const leaving = new AbortController();
  const options = { headers: { authorization: `Bearer ${apiKey}` }, signal: leaving.signal };
  const crowd = Array.from({ length: MAX_READERS + 1 }, () => fetch(`${url}/v1/events?waitMs=30000`, options));
  expect((await Promise.any(crowd)).status).toBe(503);
  leaving.abort();
  await until(async () => expect((await get('events')).status).toBe(200));

  const waiting = get('events', { after, waitMs: 30_000 });
  await Client.join(proxies[0], 'json', { id: 'ada' });
  expect(await waiting).toMatchObject({ events: [{ type: 'join', id: 'ada' }] });

  await Promise.all(Array.from({ length: 12 }, () => Client.join(proxies[0], 'json', {})));
  expect(await get('events', { after })).toMatchObject({ status: 410, code: 'gone' });
  expect((await get('events', { limit: 2 })).events).toHaveLength(2);
});
