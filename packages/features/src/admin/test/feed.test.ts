import { dotOf, MAX_DOTS, readFrame, writeFrame, writeZone } from '@kiwano/console/feed';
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

test('a frame is made only when asked for, is shared, and keeps to one sample of a large crowd', async () => {
  const hosted = 3 * MAX_DOTS;
  const residents = Array.from({ length: hosted }, (_, i) => ({ id: `bot-${i}`, x: i, y: 0 }));
  const table = { hostedSlots: () => residents.keys(), bySlot: residents };
  const survey = new ShardAdmin({ id: 's', table, summary: () => ({ hosted }) }).calls.find(
    ({ call }) => call === SURVEY,
  );
  let surveys = 0;
  const shards = {
    list: [{ id: 's', hosted }],
    askAll(_name, request) {
      surveys++;
      return Promise.resolve([{ shard: this.list[0], reply: survey.answer(request) }]);
    },
  };
  const feed = new CrowdFeed({ shards, proxyIds: [] }, false);
  expect(surveys).toBe(0);
  const [first, second] = await Promise.all([feed.frame(), feed.frame()]);
  expect([surveys, first === second]).toEqual([1, true]);
  const [{ dots }] = readFrame(first).zones;
  expect(Math.abs(dots.length / MAX_DOTS - 1)).toBeLessThan(0.03);

  await expect.poll(async () => (await feed.frame()) === first).toBe(false);
  expect(surveys).toBe(2);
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
