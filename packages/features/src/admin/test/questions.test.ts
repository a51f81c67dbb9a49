import { expect, test } from 'vitest';
import { ODD_IDS, startWorld } from '../../../../../test/support/server-api.ts';

/** On a parabola's flank all would be linked through the hull, so each stands between two rows of bystanders. */
async function joinStreet(world, ids) {
  const rows = ids.flatMap((_, i) => [-1, 1].map((side) => [`${side}:${i}`, 10 * i + 5, side * 40]));
  const all = await Promise.all([...ids.map((id, i) => [id, 10 * i, 0]), ...rows].map((one) => world.join(...one)));
  return all.slice(0, ids.length);
}

test('over several shards, every answer agrees with what the clients see, whatever the ids', async () => {
  const world = await startWorld({ k: 2, lingerMs: 0 });
  const street = await joinStreet(world, ODD_IDS);
  street[0].move({ x: 0.004, y: 0, z: 7 });
  street[0].setState({ hat: '<red>' });
  await world.spread(3);

  const hosts = new Set();
  for (const avatar of street) {
    await expect
      .poll(async () => (await world.get('avatar', { id: avatar.id })).view.map(({ id }) => id).sort())
      .toSatisfy((ids) => ids.length > 0 && ids.join() === [...avatar.neighbors.keys()].sort().join());
    hosts.add((await world.get('avatar', { id: avatar.id })).shard);
  }
  expect(hosts.size).toBeGreaterThan(1);
  const first = () => world.get('avatar', { id: '.' });
  await expect.poll(first).toMatchObject({ status: 200, id: '.', x: 0, y: 0, z: 7, state: { hat: '<red>' } });
  expect(await first()).not.toHaveProperty('heading');
  await expect
    .poll(async () => (await first()).view)
    .toContainEqual({ id: 'a/b', x: 20, y: 0, hops: 2, via: '..', lingering: false, reason: 'neighbor' });

  for (const [from, viewer] of ODD_IDS.entries()) {
    for (const [to, target] of ODD_IDS.entries()) {
      const hops = Math.abs(to - from);
      if (hops === 0) continue;
      const path = ODD_IDS.slice(Math.min(from, to), Math.max(from, to) + 1);
      if (to < from) path.reverse();
      const expected =
        hops <= 2 ? { sees: true, reason: 'neighbor', hops, path } : { sees: false, reason: 'too_many_links' };
      await expect
        .poll(() => world.get('explain', { viewer, target }))
        .toMatchObject({ ...expected, distance: 10 * hops });
    }
  }
  await expect.poll(() => world.get('explain', { viewer: '.', target: '../fleet' })).toMatchObject({ hops: 3 });
  await expect
    .poll(() => world.get('explain', { viewer: '.', target: '__proto__' }))
    .toMatchObject({ hops: null, path: null });
});

test('explain names lingering, the range, and who is offline', async () => {
  const world = await startWorld({ k: 1, lingerMs: 10_000, range: 30 });
  const [ada] = await joinStreet(world, ['ada', 'bo']);
  await expect.poll(() => ada.neighbors.has('bo')).toBe(true);
  await world.join('between', 5, 0);
  await expect
    .poll(() => world.get('explain', { viewer: 'ada', target: 'bo' }))
    .toMatchObject({ sees: true, reason: 'lingering', hops: 2 });
  await expect
    .poll(() => world.get('explain', { viewer: 'ada', target: '1:0' }))
    .toMatchObject({
      sees: false,
      reason: 'out_of_range',
      distance: 40.31,
      hops: 1,
    });
  const [one, both, missing] = await Promise.all([
    world.get('explain', { viewer: 'ada', target: 'cy' }),
    world.get('explain', { viewer: 'di', target: 'cy' }),
    world.get('avatar', { id: 'cy' }),
  ]);
  expect(one).toMatchObject({ status: 200, sees: false, reason: 'offline', offline: ['cy'] });
  expect(both.offline).toEqual(['di', 'cy']);
  expect(missing).toEqual({ status: 404, code: 'not_found', message: '"cy" is not online' });
});

test('explain names the edge that the 16-edge rule cut', async () => {
  const world = await startWorld({ k: 1, lingerMs: 0, splitAt: 12 });
  await world.join('hub', 0, 0);
  await Promise.all(
    Array.from({ length: 20 }, (_, i) => {
      const [angle, radius] = [(i * Math.PI) / 10, 100 + i / 10];
      return world.join(`rim${i}`, radius * Math.cos(angle), radius * Math.sin(angle));
    }),
  );
  await world.spread(2);
  await expect
    .poll(() => world.get('explain', { viewer: 'rim19', target: 'hub' }))
    .toMatchObject({ sees: false, reason: 'edge_cut', cutEdges: [{ from: 'rim19', to: 'hub' }], hops: 2 });
  await expect.poll(() => world.get('explain', { viewer: 'rim15', target: 'hub' })).toMatchObject({ sees: true });
});

test('an avatar that keeps changing shards is always found, from its welcome on', async () => {
  const world = await startWorld();
  await joinStreet(world, [...'abcdefgh']);
  await world.spread(3);
  const rover = await world.join('rover', 0, 1);
  const hosts = [];
  for (let moves = 0; hosts.length < 5; ) {
    const { status, shard } = await world.get('avatar', { id: 'rover' });
    expect(status).toBe(200);
    if (shard !== hosts.at(-1)) hosts.push(shard);
    if (++moves % 20 === 0) rover.move({ x: moves % 40 === 0 ? 0 : 70, y: 1 });
  }
});

test('a performer explains why it is seen and whom it sees, under a key with spaces', async () => {
  const world = await startWorld({ shards: 1, apiKey: 'a key with some spaces' });
  await world.join('fan', 0, 0);
  await world.join('star', 500, 0, { featured: true, token: world.apiKey });
  for (const [viewer, target] of [
    ['fan', 'star'],
    ['star', 'fan'],
  ])
    await expect
      .poll(() => world.get('explain', { viewer, target }))
      .toMatchObject({ sees: true, reason: 'featured', hops: null });
});
