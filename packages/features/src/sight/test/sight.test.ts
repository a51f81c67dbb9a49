import { describe, expect, test } from 'vitest';
import { until } from '../../../../../test/support/client.ts';
import { logOf, sdkWorld, seesOnly } from '../../../../../test/support/sdk-world.ts';

const HERE = { x: 0, y: 0 };

describe.each([
  ['plane', 'json', (x, y = 0) => ({ x, y })],
  ['sphere', 'binary', (x, y = 0) => ({ lat: y / 111_195, lng: x / 111_195 })],
])('on the %s, in %s', (geometry, codec, at) => {
  test('near, pins and filters shape a view, and explain names each', async () => {
    const world = await sdkWorld(codec, { geometry, k: 1, range: 50, nearCount: 2, shards: 2, splitAt: 4 });
    const reason = async (target) => (await world.api.get('explain', { viewer: 'me', target })).reason;
    const patch = async (id, fields) => expect((await world.api.patch('avatar', { id, ...fields })).status).toBe(200);
    const gateway = await world.gateway();
    // A ring of guards takes all the links of the avatar inside it.
    const ring = [at(1, 0.1), at(-1, 1), at(-1, -1)];
    await Promise.all(ring.map((place, i) => gateway.join({ id: `g${i}`, ...place, fields: { background: true } })));
    const places = { me: at(0), ada: at(4), bo: at(6, 1), cy: at(9), dan: at(10, 1), far: at(900) };
    const [me, ada, , , , far] = await Promise.all(Object.entries(places).map(([id, place]) => world.join(id, place)));
    await world.join('away', at(0), { space: 'cave' });
    const guards = ['g0', 'g1', 'g2'];
    await seesOnly(me, 'ada', 'bo', ...guards);
    const reasons = await Promise.all(['g0', 'bo', 'cy', 'far', 'away'].map(reason));
    expect(reasons).toEqual(['neighbor', 'near', 'too_many_links', 'out_of_range', 'other_space']);

    await patch('me', { pinned: ['far', 'away', 'offline'] });
    await patch('ada', { blocked: ['me'] });
    await patch('bo', { visibleTo: ['red'] });
    await seesOnly(me, 'far', ...guards);
    expect(await Promise.all(['far', 'ada', 'bo'].map(reason))).toEqual(['pinned', 'blocked', 'hidden']);
    await until(() => expect([ada.neighbors.has('me'), far.neighbors.has('me')]).toEqual([false, false]));
    far.move(at(800));
    await until(() =>
      expect(me.neighbors.get('far').x ?? me.neighbors.get('far').lng).toBeCloseTo(at(800).x ?? at(800).lng, 6),
    );

    await patch('me', { groups: ['red'], pinned: [] });
    await patch('ada', { blocked: [] });
    await seesOnly(me, 'ada', 'bo', ...guards);
  });
});

test("explain names a filter even if the viewer's shard does not know the target", async () => {
  const world = await sdkWorld('binary', { k: 1, shards: 2, splitAt: 20 });
  const gateway = await world.gateway();
  await Promise.all(Array.from({ length: 36 }, (_, i) => gateway.join({ id: `${i}`, x: i >> 1, y: i % 2 })));
  // A ring round the strip keeps its two ends from being linked along the rim.
  const ring = Array.from({ length: 24 }, (_, i) => ({ x: (i >> 1) * 4 - 13, y: i % 2 ? 9 : -9 }));
  await Promise.all(ring.map((place, i) => gateway.join({ id: `r${i}`, ...place })));
  const hostOf = async (id) => (await world.api.get('avatar', { id })).shard;
  await until(async () => expect(await hostOf('0')).not.toBe(await hostOf('35')));
  const reason = async (viewer, target) => (await world.api.get('explain', { viewer, target })).reason;
  await world.api.patch('avatar', { id: '35', blocked: ['0'], visibleTo: ['red'] });
  expect(await Promise.all([reason('0', '35'), reason('35', '0'), reason('1', '35')])).toEqual([
    'blocked',
    'blocked',
    'hidden',
  ]);
});

test('no kind of message passes a block, in either direction, but presence does', async () => {
  const world = await sdkWorld('binary', { placeReach: 100, shards: 2 });
  const claims = { groups: ['red'], grants: ['featured'] };
  const [victim, troll, witness] = await Promise.all(
    ['victim', 'troll', 'witness'].map((id, x) => world.join(id, { x, y: x * x }, claims)),
  );
  await seesOnly(victim, 'troll', 'witness');
  await world.api.patch('avatar', { id: 'victim', blocked: ['troll'] });
  const [byVictim, byTroll, byWitness] = [victim, troll, witness].map((one) => logOf(one, 'message'));
  const shout = async (from, to) => {
    await expect(from.send('to', { to: to.id })).rejects.toMatchObject({ code: 'not_neighbor' });
    for (const options of [{}, { group: 'red' }, { place: { ...HERE, radius: 50 } }]) await from.send('hey', options);
  };
  await Promise.all([seesOnly(victim, 'witness'), seesOnly(troll, 'witness')]);
  await Promise.all([shout(troll, victim), shout(victim, troll)]);
  for (const id of ['troll', 'victim']) await world.api.patch('avatar', { id, featured: true });
  await Promise.all([troll.send('stage'), victim.send('stage')]);
  await until(() => expect(byWitness).toHaveLength(8));
  await witness.send('last', { group: 'red' });
  const last = [{ from: 'witness', data: 'last', group: 'red' }];
  await until(() => expect([byVictim, byTroll]).toEqual([last, last]));
  expect([victim.neighbors.has('troll'), troll.neighbors.has('victim')]).toEqual([false, false]);
  const online = await victim.presence('red');
  await until(() => expect([...online].sort()).toEqual(['troll', 'witness']));
});

test('an avatar that is hidden from its join on never enters, through travels and resumes', async () => {
  const world = await sdkWorld('binary', { shards: 2, splitAt: 2 });
  const [gateway, foe, friend] = await Promise.all([
    world.gateway(),
    world.join('foe', HERE, { space: 'arena' }),
    world.join('friend', { x: 1, y: 1 }, { space: 'arena', groups: ['red'] }),
  ]);
  await seesOnly(foe, 'friend');
  const news = ['enter', 'message'].map((event) => logOf(foe, event));
  const spy = await gateway.join({ id: 'spy', x: 2, y: 0, space: 'arena', fields: { visibleTo: ['red'] } });
  await seesOnly(friend, 'foe', 'spy');
  await spy.travel({ space: 'base', ...HERE });
  await spy.travel({ space: 'arena', x: 3, y: 0 });
  await Promise.all([gateway.away(), foe.away()]);
  const heard = logOf(friend, 'message');
  await until(async () => expect((await spy.view()).sort()).toEqual(['foe', 'friend']));
  await spy.send('psst');
  await until(() => expect(heard).toHaveLength(1));
  await friend.send('last');
  await until(() => expect(news).toEqual([[], [{ from: 'friend', data: 'last' }]]));
});
