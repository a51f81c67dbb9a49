import { describe, expect, test } from 'vitest';
import { Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { logOf, next, sdkWorld, seesOnly, tokenFor } from '../../../../../test/support/sdk-world.ts';

const HERE = { x: 0, y: 0 };
const ANY = { spaces: ['*'] };

describe.each([
  ['plane', 'binary', (n) => ({ x: n, y: 0 })],
  ['sphere', 'json', (n) => ({ lat: 0, lng: n / 1000 })],
])('on the %s, in %s', (geometry, codec, at) => {
  test('an avatar travels, and neither sees nor hears across the edge', async () => {
    const world = await sdkWorld(codec, { geometry, shards: 2, lingerMs: 5000 });
    const [me, outside, inside] = await Promise.all([
      world.join('me', at(0), ANY),
      world.join('outside', at(1)),
      world.join('inside', { ...at(1), space: 'cave' }, ANY),
    ]);
    await Promise.all([seesOnly(me, 'outside'), seesOnly(outside, 'me')]);
    const [spaces, ...heard] = [logOf(me, 'space'), ...[me, outside, inside].map((one) => logOf(one, 'message'))];
    const traveling = me.travel({ space: 'cave', ...at(5) });
    me.move(at(-9));
    await traveling;
    await Promise.all([me.send('from me'), outside.send('from outside')]);
    await Promise.all([seesOnly(me, 'inside'), seesOnly(inside, 'me'), seesOnly(outside)]);
    await inside.send('from inside');
    await until(() =>
      expect(heard.map((log) => log.map(({ data }) => data))).toEqual([['from inside'], [], ['from me']]),
    );
    expect(inside.neighbors.get('me')).toMatchObject(at(5));
    expect(spaces).toEqual([{ space: 'cave', previous: 'default' }]);
    expect(await world.api.get('avatar', { id: 'me' })).toMatchObject({ space: 'cave', ...at(5) });
    expect(await world.metric('kiwano_proxy_travels_total')).toBe(1);
  });

  test("a message waits for the new view, after a teleport and after a travel within the avatar's space", async () => {
    const world = await sdkWorld(codec, { geometry });
    const [me, inside] = await Promise.all([world.join('me', at(0)), world.join('inside', at(1), { space: 'cave' })]);
    const heard = logOf(inside, 'message');
    const greeted = new Promise((resolve) => me.on('space', () => resolve(me.send('brought here'))));
    await world.api.post('teleport', { id: 'me', space: 'cave', ...at(3) });
    await greeted;
    await me.setToken(await tokenFor('me', ANY));
    await me.travel({ space: 'cave', ...at(4) });
    await me.send('walked here');
    await until(() => expect(heard.map(({ data }) => data)).toEqual(['brought here', 'walked here']));
  });

  test('the server teleports into any space, also a full one, and a resume goes back there', async () => {
    const world = await sdkWorld(codec, { geometry });
    await world.api.put('space', { name: 'jail', maxAvatars: 1, k: 1 });
    const [me, guard] = await Promise.all([world.join('me', at(0)), world.join('guard', at(1), { space: 'jail' })]);
    const teleported = next(me, 'teleport');
    expect(await world.api.post('teleport', { id: 'me', space: 'jail', ...at(3) })).toMatchObject({ status: 200 });
    expect([await teleported, me.space]).toEqual([{ space: 'jail', ...at(3) }, 'jail']);
    await seesOnly(me, 'guard');
    expect(await me.away(() => me.move(at(4)))).toEqual({ resumed: true });
    await until(() => expect(guard.neighbors.get('me')).toMatchObject(at(4)));
    expect([me.space, me.world.k]).toEqual(['jail', 1]);

    await me.away(() => world.api.post('teleport', { id: 'me', space: 'default', ...at(7) }));
    await Promise.all([seesOnly(me), seesOnly(guard)]);
    await until(() => expect([me.space, me.position]).toEqual(['default', at(7)]));
  });
});

test('a travel whose answer is lost ends in the new space, and never at coordinates of the old', async () => {
  const world = await sdkWorld('binary');
  const [me, inside] = await Promise.all([world.join('me', HERE, ANY), world.join('inside', HERE, { space: 'cave' })]);
  await me.send('has a view');
  const moves = logOf(inside, 'move');
  me.cable.deafen();
  const traveling = me.travel({ space: 'cave', x: 50, y: 0 }).catch(({ code }) => code);
  await seesOnly(inside, 'me');
  await me.away(() => me.move({ x: 1, y: 0 }));
  expect([await traveling, me.space, me.position]).toEqual(['closed', 'cave', { x: 50, y: 0 }]);
  me.setState('back');
  await until(() => expect(inside.neighbors.get('me')).toMatchObject({ x: 50, state: 'back' }));
  expect(moves).toEqual([]);
});

test('a token says where a join lands and which spaces it may name, and a new token replaces it', async () => {
  const world = await sdkWorld('binary');
  await expect(world.join('gatecrasher', { ...HERE, space: 'vip' })).rejects.toMatchObject({ code: 'forbidden' });
  const me = await world.join('me', { ...HERE, space: 'vip' }, { space: 'lobby', spaces: ['bar', 'room-*'] });
  expect(me.space).toBe('lobby');
  for (const space of ['bar', 'room-', 'room-12', 'default', 'lobby']) await me.travel({ space, ...HERE });
  for (const space of ['vip', 'barn', 'room'])
    await expect(me.travel({ space, ...HERE })).rejects.toMatchObject({ code: 'forbidden' });
  await expect(me.setToken(await tokenFor('other', ANY))).rejects.toMatchObject({ code: 'forbidden' });
  await me.setToken(await tokenFor('me', { spaces: ['vip'] }));
  await me.travel({ space: 'vip', ...HERE });
  await expect(me.travel({ space: 'bar', ...HERE })).rejects.toMatchObject({ code: 'forbidden' });
});

test('only a travel within the own space is held to the speed limit', async () => {
  const world = await sdkWorld('json', { maxSpeed: 1 });
  const me = await world.join('me', HERE, ANY);
  const refused = me.travel({ space: 'default', x: 900, y: 0 });
  await expect(refused).rejects.toMatchObject({ code: 'too_fast', position: HERE });
  await me.travel({ space: 'cave', x: 900, y: 0 });
  me.move({ x: 900.1, y: 0 });
  await expect.poll(() => world.api.get('avatar', { id: 'me' })).toMatchObject({ x: 900.1 });
});

test('a client may open only so many spaces, and only so fast', async () => {
  const world = await sdkWorld('binary', { maxSpaces: 2, travelsPerSecond: 0.01, proxies: 2 });
  const [me, , sameProxy] = [
    await world.join('me', HERE, ANY),
    await world.join('elsewhere', HERE),
    await world.join('sameProxy', HERE, { space: 'bar' }),
  ];
  await expect(me.travel({ space: 'third', ...HERE })).rejects.toMatchObject({ code: 'limit_reached' });
  await sameProxy.leave();
  const travels = await Promise.allSettled(
    Array.from({ length: 11 }, (_, i) => me.travel({ space: `s${i}`, ...HERE })),
  );
  expect(travels.map(({ reason }) => reason?.code)).toEqual([...Array(10), 'rate_limited']);
  expect(me.space).toBe('s9');
});

test.each(CODECS)('a resume on another proxy goes to the own space, whatever the join says, in %s', async (codec) => {
  const { proxies } = await devFleet();
  const [me, inside] = await Promise.all(
    [{ id: 'me' }, { id: 'inside', space: 'cave' }].map((join) => Client.join(proxies[0], codec, join)),
  );
  expect(await me.request({ type: 'travel', space: 'cave', x: 1, y: 1 })).toMatchObject({ type: 'ack' });
  const back = await me.resumeAt(proxies[1], codec, { space: 'vault' });
  expect(back.welcome).toMatchObject({ resumed: true, space: 'cave' });
  await Promise.all([back.sees('inside'), inside.sees('me', { x: 1, y: 1 })]);
});

test('performers and places end at the edge of a space, and groups do not', async () => {
  const world = await sdkWorld('binary', { range: 10, placeReach: 100, shards: 2 });
  const claims = { ...ANY, groups: ['staff'] };
  const [star, fan, outside] = await Promise.all([
    world.join('star', { x: 50, y: 0, space: 'hall', featured: true }, { ...claims, grants: ['featured'] }),
    world.join('fan', { ...HERE, space: 'hall' }, claims),
    world.join('outside', HERE, claims),
  ]);
  await seesOnly(fan, 'star');
  const heard = [fan, outside].map((one) => logOf(one, 'message'));
  const place = { ...HERE, radius: 5 };
  await expect(star.send('no', { place, space: 'default' })).rejects.toMatchObject({ code: 'forbidden' });
  await Promise.all([star.send('stage'), star.send('place', { place }), star.send('staff', { group: 'staff' })]);
  const data = () => heard.map((log) => log.map(({ data }) => data));
  await until(() => expect(data()).toEqual([['stage', 'place', 'staff'], ['staff']]));
  expect(outside.neighbors.size).toBe(0);
  await star.travel({ space: 'default', x: 50, y: 0 });
  await Promise.all([seesOnly(fan), seesOnly(outside, 'star')]);
});
