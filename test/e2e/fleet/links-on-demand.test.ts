import { expect, test, vi } from 'vitest';
import { band, devFleet, exact, until } from '../../support/client.ts';
import { apiOf } from '../../support/server-api.ts';

const rules = {
  calls: { ask: (_avatar, id, world) => world.ask(id, 'name') },
  asks: { name: (avatar) => avatar.id },
};

const hears = (client, type, data) => until(() => expect(client.all(type).map((one) => one.data)).toContain(data));

// A link closes 5 s after its last avatar has left it, and a proxy may first have to change its home.
test('proxies keep links only to the shards of their avatars, and still reach each other', {
  timeout: 150_000,
}, async () => {
  const fleet = await devFleet({ shards: 2, splitAt: 20, linkAllUpTo: 0, tickHz: 10, rules });
  const api = apiOf(fleet);
  const side = (proxy, x) =>
    band([fleet.proxies[proxy]], 16, (id) => ({ id: `${id} of ${proxy}`, x: x + 3 * Number(id.slice(1)) }));
  const [west, east] = await Promise.all([side(0, 0), side(1, 1000)]);
  const links = () => fleet.series('kiwano_proxy_shard_links');
  await vi.waitFor(
    async () =>
      expect([await fleet.series('kiwano_shard_hosted'), await links()]).toEqual([
        [16, 16],
        [1, 1],
      ]),
    { timeout: 90_000, interval: 250 },
  );
  await exact([...west, ...east]);

  const [near, far] = [east.find(({ id }) => west[15].view.has(id)), east[15]];
  west[15].send({ type: 'send', to: near.id, data: 'across the border' });
  await hears(near, 'message', 'across the border');
  expect(await west[0].request({ type: 'call', name: 'ask', data: far.id })).toMatchObject({ result: far.id });
  expect(await api.post('announce', { data: 'to all' })).toMatchObject({ avatars: 32, missedProxies: [] });
  await api.patch('avatar', { id: west[1].id, featured: true });
  west[1].send({ type: 'send', data: 'from the stage' });
  await hears(far, 'message', 'from the stage');
  expect(await links()).toEqual([1, 1]);
  await api.patch('avatar', { id: west[1].id, featured: false });

  west[0].move({ x: 1060, y: 3 });
  await exact([...west, ...east]);
  await until(async () => expect((await links())[0]).toBe(2));
  for (const { id } of [west[2], far]) await api.patch('avatar', { id, groups: ['party'] });
  await west[2].request({ type: 'presence', group: 'party' });
  await until(() => expect(west[2].all('presence').flatMap(({ online }) => online)).toContain(far.id));
  west[2].send({ type: 'send', group: 'party', data: 'to the party' });
  await hears(far, 'message', 'to the party');
  expect([...west, ...east].map(({ resets }) => resets)).toEqual(Array(32).fill(1));
});
