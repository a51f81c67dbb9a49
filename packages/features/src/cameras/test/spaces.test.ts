import { expect, test } from 'vitest';
import { openCamera, seesExactly } from '../../../../../test/support/camera-client.ts';
import { band, Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { change, JWT_SECRET, tokenWith, travel } from '../../../../../test/support/spaces.ts';

const area = { minX: -100, minY: -100, maxX: 200, maxY: 100 };
const idsOf = (camera) => [...camera.view.keys()].sort();

test.each(CODECS)('in %s, a camera sees one space across shards, and can change to another', async (codec) => {
  const fleet = await devFleet({ apiKey: API_KEY, shards: 3, splitAt: 6, tickHz: 5 });
  const hall = await band(fleet.proxies, 18, () => ({ space: 'hall' }));
  const ada = await Client.join(fleet.proxies[0], codec, { id: 'ada', x: 1, y: 1 });
  await change(fleet, 'PATCH', 'avatar', { id: 'ada', featured: true });
  await until(async () => expect(await fleet.series('kiwano_shard_hosted')).not.toContain(0));
  const outside = await openCamera(fleet.proxies[1], codec, area);
  const camera = await Client.open(fleet.proxies[1], codec);
  const times = [];
  camera.onUpdate = ({ time }) => times.push(time);
  expect(await camera.request({ type: 'watch', area, token: API_KEY, space: 'hall' })).toMatchObject({ space: 'hall' });
  await seesExactly(camera, hall);
  expect([idsOf(outside), outside.departed, camera.departed.includes('ada')]).toEqual([['ada'], [], false]);

  const [traveler] = hall.splice(3, 1);
  await travel(traveler, 'default', { x: 7, y: 7 });
  await camera.request({ type: 'watch', area });
  await Promise.all([seesExactly(camera, hall), seesExactly(outside, [ada, traveler])]);

  await camera.request({ type: 'watch', area, space: 'default' });
  await seesExactly(camera, [ada, traveler]);
  await camera.request({ type: 'watch', area, space: 'empty' });
  await seesExactly(camera, []);
  expect(camera.resets).toBe(3);
  expect(Math.abs(times.at(-1) - Date.now())).toBeLessThan(60_000);
});

test("a camera's token says which spaces it may name, and whom filters hide from it", async () => {
  const fleet = await devFleet({ apiKey: API_KEY, jwtSecret: JWT_SECRET });
  const [url] = fleet.proxies;
  const token = await tokenWith({ sub: 'eye', grants: ['spectator'], groups: ['red'], spaces: ['match:*'] });
  const stranger = await Client.open(url);
  expect(await stranger.request({ type: 'watch', area, token, space: 'vault' })).toMatchObject({ code: 'forbidden' });
  expect(await stranger.closed).toBe(4501);

  const [camera, trusted] = await Promise.all([token, API_KEY].map((shown) => openCamera(url, 'json', area, shown)));
  for (const type of ['watch', 'density']) {
    expect(await camera.request({ type, area, space: 'vault' })).toMatchObject({ code: 'forbidden' });
    expect(await camera.request({ type, area, space: 'match:1' })).toMatchObject({ type: 'ack' });
  }
  await camera.request({ type: 'watch', area, space: 'default' });
  for (const [x, id] of ['blue', 'red', 'shy'].entries()) await Client.join(url, 'json', { id, x, token: API_KEY });
  await until(() => expect(idsOf(camera)).toEqual(['blue', 'red', 'shy']));

  await change(fleet, 'PATCH', 'avatar', { id: 'red', visibleTo: ['red'] });
  await change(fleet, 'PATCH', 'avatar', { id: 'blue', visibleTo: ['blue'], featured: true });
  await change(fleet, 'PATCH', 'avatar', { id: 'shy', blocked: ['eye'] });
  await until(() => expect([idsOf(camera), idsOf(trusted)]).toEqual([['red'], ['blue', 'red', 'shy']]));
  await change(fleet, 'PATCH', 'avatar', { id: 'blue', visibleTo: null });
  await until(() => expect(idsOf(camera)).toEqual(['blue', 'red']));
});

test.each(CODECS)('in %s, a camera on the sphere gets trusted with an entry, and each change of it', async (codec) => {
  const fleet = await devFleet({ apiKey: API_KEY, geometry: 'sphere' });
  for (const [lng, id] of ['bo', 'ada'].entries()) {
    const client = await Client.open(fleet.proxies[0], codec);
    await client.request({ type: 'join', id, lat: 1, lng: 179 + lng / 2, space: 'island' });
  }
  await change(fleet, 'PATCH', 'avatar', { id: 'ada', trusted: { hp: 100 } });
  const camera = await Client.open(fleet.proxies[1], codec);
  const told = [];
  camera.onUpdate = ({ trusted = [] }) => told.push(...trusted);
  const seam = { minLat: 0, minLng: 170, maxLat: 2, maxLng: -170 };
  await camera.request({ type: 'watch', area: seam, token: API_KEY, space: 'island' });
  await until(() => expect(told).toEqual([{ id: 'ada', trusted: { hp: 100 } }]));
  await change(fleet, 'PATCH', 'avatar', { id: 'ada', trusted: { hp: 90 } });
  await until(() => expect(told.slice(1)).toEqual([{ id: 'ada', trusted: { hp: 90 } }]));
  expect(idsOf(camera)).toEqual(['ada', 'bo']);
});
