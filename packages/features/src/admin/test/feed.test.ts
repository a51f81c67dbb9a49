import { dotOf, MAX_DOTS, readFrame, writeFrame, writeZone } from '@kiwano/console/feed';
import { shapeOf } from '@kiwano/geometry';
import { expect, test } from 'vitest';
import { startWorld } from '../../../../../test/support/server-api.ts';
import { CrowdFeed } from '../api/crowd-feed.ts';
import { SURVEY } from '../methods.ts';
import { ShardAdmin } from '../shard/shard-admin.ts';

test('a frame carries positions exactly, from one end of the world to the other', () => {
  const avatars = [
    { id: '🥝', x: -1e10, y: 1e10 },
    { id: 'b', x: 1e10, y: 1, featured: true },
  ];
  const zone = { shard: 's', hosted: 9, barycenter: { x: 0.4, y: 250 } };
  const summary = { shards: [], proxies: 1, controls: false };
  const frame = readFrame(writeFrame(summary, [writeZone({ ...zone, avatars, links: [0, 1] })]));
  expect(frame).toEqual({
    ...summary,
    zones: [
      {
        ...zone,
        barycenter: { x: 0, y: 2.5 },
        dots: Uint32Array.of(dotOf('🥝'), dotOf('b')),
        x: Float64Array.of(-1e8, 1e8),
        y: Float64Array.of(1e8, 0.01),
        links: Uint32Array.of(0, 1),
        performers: ['b'],
      },
    ],
  });
});

/** A feed from one shard, which hosts so many avatars in each space. */
function feedOf(counts) {
  const bySlot = Object.entries(counts).flatMap(([space, length]) =>
    Array.from({ length }, (_, i) => ({ id: `bot-${i}`, x: i, y: 0, space })),
  );
  const table = {
    bySlot,
    x: bySlot.map(({ x }) => x),
    y: bySlot.map(({ y }) => y),
    hostedCount: bySlot.length,
    spaces: { get: (name) => (name in counts ? name : undefined) },
    hostedSlotsIn: (name) => Int32Array.from(bySlot.keys()).filter((slot) => bySlot[slot].space === name),
  };
  const { calls } = new ShardAdmin({ id: 's', table, shape: shapeOf(), triangulator: { usable: false } });
  const survey = calls.find(({ call }) => call === SURVEY);
  const requests = [];
  const shards = {
    list: [{ id: 's', hosted: bySlot.length }],
    askAll(_name, request) {
      requests.push(request);
      return Promise.resolve([{ shard: this.list[0], reply: survey.answer(request) }]);
    },
  };
  return { feed: new CrowdFeed({ shards, proxyIds: [] }, false), requests };
}

test('a small space in a large world is shown whole, and only so many spaces at a time', async () => {
  const { feed, requests } = feedOf({ default: 3 * MAX_DOTS, attic: 30 });
  await expect.poll(async () => readFrame(await feed.frame('attic')).zones[0].dots.length).toBe(30);
  expect(requests.at(-1)).toEqual({ space: 'attic', share: 1, withLinks: true });
  expect(readFrame(await feed.frame('attic')).shards[0].hosted).toBe(3 * MAX_DOTS + 30);
  for (let i = 1; i < 64; i++) expect(readFrame(await feed.frame(`room ${i}`)).zones[0].hosted).toBe(0);
  expect(() => feed.frame('one more')).toThrow('64 spaces');
});

test('a frame is made only when asked for, is shared, and keeps to one sample of a large crowd', async () => {
  const { feed, requests } = feedOf({ default: 3 * MAX_DOTS });
  expect(requests.length).toBe(0);
  const [first, second] = await Promise.all([feed.frame(), feed.frame()]);
  expect([requests.length, first === second]).toEqual([1, true]);
  const [{ dots }] = readFrame(first).zones;
  expect(Math.abs(dots.length / MAX_DOTS - 1)).toBeLessThan(0.03);

  await expect.poll(async () => (await feed.frame()) === first).toBe(false);
  expect(requests.length).toBe(2);
  expect(readFrame(await feed.frame()).zones[0].dots).toEqual(dots);
});

test('the crowd and the buttons need the key, and a flash crowd comes one at a time', async () => {
  const world = await startWorld({ shards: 1 });
  const ask = async (route, key) => {
    const [method, path] = route.split(' ');
    return (await fetch(world.url + path, { method, headers: { authorization: `Bearer ${key}` } })).status;
  };
  const posts = ['bots', 'flash-crowd', 'shards'].map((name) => `POST /dev/${name}`);
  for (const route of ['GET /map/crowd', 'GET /map/identify?dot=1', 'DELETE /dev/shards/x', ...posts])
    expect([route, await ask(route, 'wrong')]).toEqual([route, 401]);
  const [{ id }] = (await world.get('fleet')).shards;
  expect(await ask(`DELETE /dev/shards/${id}`, world.apiKey)).toBe(409);
  expect([await ask(posts[1], world.apiKey), await ask(posts[1], world.apiKey)]).toEqual([204, 409]);
  await expect.poll(async () => (await world.get('fleet')).shards?.[0].hosted).toBeGreaterThan(0);
});
