import { Refusal } from '@kiwano/server';
import { expect, test } from 'vitest';
import { band, until } from '../../../../../test/support/client.ts';
import { call, ruledWorld } from './support.ts';

const ASKING = {
  join: (avatar) => avatar.update({ trusted: { hp: 100 } }),
  calls: {
    ask: (_avatar, { id, name, data }, world) =>
      world
        .ask(id, name, data)
        .catch((error) => ({ code: error.code, refusal: error instanceof Refusal && error.message })),
    relay: (_avatar, { id, name }, world) => world.ask(id, name),
    look: (avatar, agoMs) => avatar.neighbors({ agoMs }),
  },
  asks: {
    hit(avatar, damage) {
      avatar.update({ trusted: { hp: avatar.trusted.hp - damage } });
      return avatar.trusted.hp;
    },
    shy() {
      throw new Refusal('go away');
    },
    broken: () => JSON.parse(''),
    die(avatar) {
      avatar.update({ trusted: { hp: 0 } });
      avatar.kick();
      return 'dead';
    },
  },
};

test('asks from both proxies all count once, and fail alike wherever the avatar is', async () => {
  const world = await ruledWorld(ASKING, { shards: 3, splitAt: 4 });
  const crowd = await band(world.proxies, 12);
  const ask = async (client, id, name, data?) => (await call(client, 'ask', { id, name, data })).result;
  const results = await Promise.all(crowd.map((client) => ask(client, 'c5', 'hit', 5)));
  expect(results.sort((a, b) => b - a)).toEqual(crowd.map((_, i) => 95 - 5 * i));

  for (const client of crowd.slice(0, 2)) {
    expect(await ask(client, 'c5', 'shy')).toEqual({ refusal: 'go away' });
    expect(await ask(client, 'c5', 'broken')).toEqual({ code: 'internal', refusal: false });
    expect(await ask(client, 'c5', 'missing')).toEqual({ code: 'not_found', refusal: false });
    expect(await ask(client, 'nobody', 'hit', 1)).toEqual({ code: 'not_found', refusal: false });
    expect(await call(client, 'relay', { id: 'c5', name: 'shy' })).toMatchObject({
      code: 'refused',
      message: 'go away',
    });
  }
  expect(await ask(crowd[0], 'c5', 'die')).toBe('dead');
});

test("neighbors is the client's view, with trusted, on every shard", async () => {
  const world = await ruledWorld(ASKING, { shards: 3, splitAt: 8 });
  const crowd = await band(world.proxies, 24);
  const byId = (a, b) => a.id.localeCompare(b.id);
  await until(async () => {
    expect((await world.series('kiwano_shard_hosted')).filter(Boolean).length).toBeGreaterThan(1);
    for (const [i, { result }] of (await Promise.all(crowd.map((client) => call(client, 'look')))).entries()) {
      const view = [...crowd[i].view.values()].map(({ id, x, y }) => ({ id, x, y, state: null, trusted: { hp: 100 } }));
      expect(result.sort(byId)).toEqual(view.sort(byId));
    }
  });
});

test('neighbors looks back from the very first time that it is asked', async () => {
  // Ticks go on while the runner stands, so there is a past in which it stood.
  const world = await ruledWorld({
    calls: {
      async look(avatar) {
        const [[now], [before]] = await Promise.all([avatar.neighbors(), avatar.neighbors({ agoMs: 60_000 })]);
        return [now.x, before.x];
      },
    },
  });
  const [me, runner] = [await world.join('me'), await world.join('runner')];
  await me.sees('runner');
  const movedMs = performance.now();
  runner.move({ x: 9, y: 1 });
  await me.sees('runner', { x: 9 });
  const [now, before] = (await call(me, 'look')).result;
  expect(now).toBe(9);
  // On a machine that took a whole second for this, the move is in the past as well.
  expect(before === 1 || performance.now() - movedMs > 900).toBe(true);
  await until(async () => expect((await call(me, 'look')).result).toEqual([9, 9]));
});

test('world does what the server API does, and a teleport takes the avatar to another space', async () => {
  const world = await ruledWorld({
    calls: {
      async build(avatar, _data, world) {
        await world.putSpace({ name: 'vault', maxAvatars: 3 });
        await avatar.teleport({ space: 'vault', x: 5, y: 5 });
        await world.patchAvatar({ id: 'other', muted: true });
        const missing = await world.findAvatar({ id: 'nobody' }).catch(({ status }) => status);
        return [avatar.space, (await world.findSpace({ name: 'vault' })).maxAvatars, missing, await avatar.neighbors()];
      },
    },
  });
  const [me, other] = [await world.join('me'), await world.join('other')];
  expect((await call(me, 'build')).result).toEqual(['vault', 3, 404, []]);
  expect(await other.request({ type: 'send', data: 1 })).toMatchObject({ code: 'forbidden' });
  expect(await world.series('kiwano_allocator_proxies')).toHaveLength(1);
});
