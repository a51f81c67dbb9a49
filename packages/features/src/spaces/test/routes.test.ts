import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { describe, expect, test } from 'vitest';
import { devFleet, player } from '../../../../../test/support/client.ts';
import { ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { seesOnly } from '../../../../../test/support/sdk-world.ts';
import { apiOf, ODD_IDS } from '../../../../../test/support/server-api.ts';

const HERE = { x: 0, y: 0 };

const FLEETS = {
  'in memory': () => devFleet({ shards: 2 }),
  async 'in Redis'() {
    const fleet = await ProcessFleet.start({ proxy: 2 });
    return { url: fleet.url, apiKey: API_KEY, proxies: fleet.running('proxy').map(({ address }) => `ws://${address}`) };
  },
};

describe.each(Object.keys(FLEETS))('%s', (kind) => {
  test.skipIf(kind === 'in Redis' && lacksPrivateRedis())(
    "a space's settings are stored, listed and kept to",
    async () => {
      const fleet = await FLEETS[kind]();
      const api = apiOf(fleet);
      const join = (n, space) => player(fleet.proxies[n % 2], { id: `p${n}`, x: 10 * n, y: 0, space });
      expect(await api.get('space', { name: 'room' })).toEqual({ status: 200, name: 'room', avatars: 0 });
      await api.put('space', { name: 'room', k: 1, range: 15 });
      const stored = { name: 'room', k: 1, near: { count: 4 }, maxAvatars: 3 };
      expect(await api.put('space', { ...stored, k: undefined, range: null })).toEqual({
        status: 200,
        avatars: 0,
        ...stored,
      });

      // They race for the places through both proxies.
      const joins = await Promise.allSettled([0, 1, 2, 3, 4, 5].map((n) => join(n, 'room')));
      const inside = joins.flatMap(({ value }) => value ?? []);
      expect(joins.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(3).fill('space_full'));
      expect(inside[0].world).toMatchObject({ k: 1, near: { count: 4 } });
      await seesOnly(inside[0], inside[1].id, inside[2].id);
      const late = await join(7);
      await expect(late.travel({ space: 'room', ...HERE })).rejects.toMatchObject({ code: 'space_full' });
      await inside[0].travel({ space: 'hall', ...HERE });
      await expect
        .poll(() => late.travel({ space: 'room', ...HERE }).then(() => late.space), { interval: 500 })
        .toBe('room');

      const conflict = { status: 409, code: 'conflict' };
      const changes = [api.put('space', { name: 'room', k: 2 }), api.delete('space', { name: 'room' })];
      expect(await Promise.all(changes)).toMatchObject([conflict, conflict]);
      expect(await api.put('space', { name: 'room', k: 1, maxAvatars: 9 })).toMatchObject({ status: 200, avatars: 3 });

      await Promise.all(ODD_IDS.map((name) => api.put('space', { name, maxAvatars: 1 })));
      const listed = [];
      for (let page = {}; listed.length === 0 || page.next; listed.push(...page.spaces))
        page = await api.get('spaces', { limit: 5, ...(page.next && { after: page.next }) });
      expect(listed.map(({ name }) => name)).toEqual([...ODD_IDS, 'hall', 'room'].sort());
      expect(listed).toContainEqual({ name: 'hall', avatars: 1 });

      await Promise.all([...inside, late].map((one) => one.leave()));
      expect(await api.delete('space', { name: 'room' })).toMatchObject({ status: 200 });
      expect(await api.get('space', { name: 'room' })).toEqual({ status: 200, name: 'room', avatars: 0 });
    },
  );
});

test('a request past a limit names the field', async () => {
  const api = apiOf(await devFleet());
  const changes = [{ name: '' }, { k: 7 }, { range: 0 }, { near: { count: 257 } }, { maxAvatars: -1 }, { kk: 1 }];
  for (const change of changes) {
    const message = expect.stringContaining(Object.keys(change)[0]);
    expect(await api.put('space', { name: 'room', ...change })).toEqual({ status: 400, code: 'bad_request', message });
  }
  expect(await api.get('spaces', { limit: 1001 })).toMatchObject({ status: 400 });
});

test('the space default takes settings too', async () => {
  const fleet = await devFleet();
  await apiOf(fleet).put('space', { name: 'default', k: 1, maxAvatars: 1 });
  expect((await player(fleet.proxies[0], HERE)).world.k).toBe(1);
  await expect(player(fleet.proxies[1], HERE)).rejects.toMatchObject({ code: 'space_full' });
});
