import { connect } from '@kiwano/client';
import { expect, onTestFinished, test } from 'vitest';
import { cableTo } from '../../../../../test/support/cable.ts';
import { ODD_IDS, rawJoin, startWorld } from '../../../../../test/support/server-api.ts';

test('teleport, announce and kick reach every id, in both codecs, on every shard and proxy', async () => {
  const world = await startWorld();
  const all = await Promise.all(ODD_IDS.map((id, i) => world.join(id, i, i % 3, { codec: i % 2 ? 'json' : 'binary' })));
  const witness = await world.join('witness', 50, 50);
  await world.spread(2);

  for (const [i, avatar] of all.entries()) {
    const pose = { x: 100 + i, y: -7.13, heading: 2 };
    const { id } = avatar;
    expect(await world.post('teleport', { id, ...pose, y: -7.126 })).toEqual({ status: 200, id, ...pose });
    await expect.poll(() => avatar.heard.teleport).toEqual([pose]);
    await expect.poll(() => world.get('avatar', { id })).toMatchObject(pose);
  }
  await expect.poll(() => witness.neighbors.get('.')).toMatchObject({ x: 100, y: -7.13 });

  for (const data of [{ text: 'closing soon' }, null])
    expect(await world.post('announce', { data })).toEqual({ status: 200, avatars: 11, missedProxies: [] });
  for (const { heard } of all) {
    await expect.poll(() => heard.announcement).toEqual([{ data: { text: 'closing soon' } }, { data: null }]);
    expect(heard.message).toEqual([]);
  }

  for (const { id, heard } of all) {
    expect(await world.post('kick', { id, reason: 'spam 🥝' })).toEqual({ status: 200, id });
    await expect.poll(() => heard.close).toEqual([{ code: 4503, reason: 'spam 🥝' }]);
  }
  await expect.poll(() => witness.neighbors.size).toBe(0);
  const late = await Promise.all([world.post('kick', { id: '.' }), world.post('teleport', { id: '.', x: 0, y: 0 })]);
  expect(late).toMatchObject([{ status: 404 }, { status: 404 }]);
});

test('a move that was on its way does not undo a teleport, and --max-speed goes on from the new place', async () => {
  const world = await startWorld({ shards: 1, maxSpeed: 5 });
  const ada = await rawJoin(world.proxyUrl(0), { id: 'ada', x: 0, y: 0 });
  await world.post('teleport', { id: 'ada', x: 900, y: 0 });
  await ada.move(1, 0);
  expect(await world.get('avatar', { id: 'ada' })).toMatchObject({ x: 900 });
  expect(ada.of('teleport')).toEqual([{ type: 'teleport', x: 900, y: 0 }]);
  await ada.move(900, 0);
  await ada.move(901, 0);
  expect(await world.get('avatar', { id: 'ada' })).toMatchObject({ x: 901 });
  expect(ada.of('error')).toEqual([]);
  await ada.move(1, 0);
  expect(ada.of('error')).toMatchObject([{ code: 'too_fast', x: 901 }]);
});

test('the SDK confirms a teleport, and resumes at the new place', async () => {
  const world = await startWorld({ shards: 1 });
  const cable = await cableTo(world.proxyUrl(0));
  const ada = await connect(cable.url, { id: 'ada', x: 0, y: 0 });
  onTestFinished(() => ada.leave());
  const next = (event) => new Promise((resolve) => ada.on(event, resolve));
  let teleports = 0;
  ada.on('teleport', () => teleports++);
  await Promise.all([next('teleport'), world.post('teleport', { id: 'ada', x: 900, y: 0 })]);
  // Its answer shows that the proxy has read what went before it.
  await ada.send('there');

  cable.cut();
  expect(await next('reconnect')).toEqual({ resumed: true });
  await ada.send('back');
  expect([teleports, (await world.get('avatar', { id: 'ada' })).x]).toEqual([1, 900]);
});

test('a client that ignores a teleport can move again after a while', async () => {
  const world = await startWorld({ shards: 1 });
  const ada = await rawJoin(world.proxyUrl(0), { id: 'ada', x: 0, y: 0 });
  await world.post('teleport', { id: 'ada', x: 900, y: 0 });
  await expect.poll(() => ada.move(1, 0).then(() => world.get('avatar', { id: 'ada' }))).toMatchObject({ x: 1 });
});

test.each([
  ['the same proxy', 0, undefined],
  ['another proxy', 1, undefined],
  ['another proxy under a speed limit', 1, 5],
])('a teleport during the grace period is told once, after a resume on %s', async (_, replica, maxSpeed) => {
  const world = await startWorld({ shards: 1, maxSpeed });
  const first = await rawJoin(world.proxyUrl(0), { id: 'ada', x: 0, y: 0 });
  const { resume } = first.welcome;
  first.socket.terminate();
  expect(await world.post('teleport', { id: 'ada', x: 900, y: 0, z: 3 })).toMatchObject({ status: 200 });

  const second = await rawJoin(world.proxyUrl(replica), { id: 'ada', x: 0, y: 0, z: 0, resume });
  await expect.poll(() => second.of('teleport')).toEqual([{ type: 'teleport', x: 900, y: 0, z: 3 }]);
  expect(await world.get('avatar', { id: 'ada' })).toMatchObject({ x: 900, z: 3 });
  await second.move(900, 0);
  second.socket.terminate();

  const third = await rawJoin(world.proxyUrl(1 - replica), { id: 'ada', x: 901, y: 0, resume });
  await third.move(902, 0);
  expect([third.welcome.resumed, third.of('teleport'), third.of('error'), second.of('error')]).toEqual([
    true,
    [],
    [],
    [],
  ]);
  expect(await world.get('avatar', { id: 'ada' })).toMatchObject({ x: 902 });
});

test('a kick during the grace period removes the avatar, and ends its resume', async () => {
  const world = await startWorld({ shards: 1, resumeGraceMs: 600_000 });
  const witness = await world.join('witness', 5, 5);
  const ada = await rawJoin(world.proxyUrl(0), { id: 'ada', x: 0, y: 0 });
  await expect.poll(() => witness.neighbors.size).toBe(1);
  ada.socket.terminate();
  expect(await world.post('kick', { id: 'ada' })).toMatchObject({ status: 200 });
  await expect.poll(() => witness.neighbors.size).toBe(0);
  const again = await rawJoin(world.proxyUrl(1), { id: 'ada', x: 0, y: 0, resume: ada.welcome.resume });
  expect(again.welcome.resumed).toBe(false);
});
