import { describe, expect, test } from 'vitest';
import { CODECS, until } from '../../../../../test/support/client.ts';
import { logOf, next, sdkWorld } from '../../../../../test/support/sdk-world.ts';
import { apiOf } from '../../../../../test/support/server-api.ts';

const HERE = { x: 0, y: 0 };
const FAR = { x: 5000, y: 0 };
const RED = { groups: ['red'] };
const holds = (set, ids) => until(() => expect([...set].sort()).toEqual(ids));

describe.each(CODECS)('in %s', (codec) => {
  test('a performer is still one after a reconnect, and stops when its grant is gone', async () => {
    const world = await sdkWorld(codec, { range: 10 });
    await expect(world.join('fake', { ...FAR, featured: true })).rejects.toMatchObject({ code: 'forbidden' });
    const claims = { grants: ['featured'] };
    const [fan, star] = [await world.join('fan', HERE), await world.join('star', { ...FAR, featured: true }, claims)];
    const heard = logOf(fan, 'message');
    await star.away(() => star.move({ x: 6000, y: 1 }));
    await star.send('encore');
    await until(() =>
      expect([fan.neighbors.get('star')?.x, heard]).toEqual([6000, [{ from: 'star', data: 'encore' }]]),
    );
    const errors = logOf(star, 'error');
    claims.grants = [];
    star.cable.cut();
    await next(star, 'close');
    expect(errors).toMatchObject([{ code: 'forbidden' }]);
  });

  test('a group is heard, and its presence tells of real differences only, also after a reconnect', async () => {
    const world = await sdkWorld(codec, { range: 10, resumeGraceMs: 60_000 });
    const claims = { ...RED };
    const me = await world.join('me', HERE, claims);
    const [stays, goes] = [await world.join('stays', FAR, RED), await world.join('goes', FAR, RED)];
    await expect(me.presence('blue')).rejects.toMatchObject({ code: 'forbidden' });
    await expect(me.send(1, { group: 'blue' })).rejects.toMatchObject({ code: 'forbidden' });
    expect(() => me.send(1, { group: 'red', to: 'stays' })).toThrow('only one of');
    const [team, theirs] = await Promise.all([me.presence('red'), stays.presence('red')]);
    await holds(team, ['goes', 'stays']);
    expect(await me.presence('red')).toBe(team);

    const changes = logOf(me, 'presence');
    await me.away(async () => {
      await Promise.all([goes.leave(), world.join('comes', FAR, RED)]);
      await holds(theirs, ['comes', 'me']);
    });
    await holds(team, ['comes', 'stays']);
    expect(changes.sort((a, b) => a.online - b.online)).toEqual([
      { group: 'red', id: 'goes', online: false },
      { group: 'red', id: 'comes', online: true },
    ]);
    const heard = next(stays, 'message');
    await me.send('back', { group: 'red' });
    expect(await heard).toEqual({ from: 'me', data: 'back', group: 'red' });

    await me.away(() => Object.assign(claims, { groups: [] }));
    await holds(team, []);
    await me.leave();
    await expect(me.presence('red')).rejects.toMatchObject({ code: 'closed' });
  });

  test('presence that is asked for past the rate, or without a connection, still comes', async () => {
    const world = await sdkWorld(codec, { messageBurst: 3, messagesPerSecond: 10 });
    const groups = [...'abcdefgh'];
    const me = await world.join('me', HERE, { groups });
    await world.join('friend', FAR, { groups });
    let asked;
    await me.away(() => {
      asked = Promise.all(groups.map((group) => me.presence(group)));
    });
    for (const set of await asked) await holds(set, ['friend']);
  });

  test("a gateway's avatars keep their groups, presence and stage through a reconnect", async () => {
    const world = await sdkWorld(codec, { range: 10 });
    const gateway = await world.gateway();
    const [ada, bo] = await Promise.all(['ada', 'bo'].map((id) => gateway.join({ id, ...FAR, ...RED })));
    await gateway.join({ id: 'star', x: -5000, y: 0, featured: true });
    const team = await ada.presence('red');
    await holds(team, ['bo']);
    const changes = logOf(gateway, 'presence');
    await gateway.away();
    const me = await world.join('me', HERE, RED);
    await until(() => expect(changes).toEqual([{ group: 'red', id: 'me', online: true, avatar: ada }]));
    await until(() => expect([...me.neighbors.keys()]).toEqual(['star']));
    await me.send('hi', { group: 'red' });
    await until(() =>
      expect(
        gateway
          .all('message')
          .flatMap(({ to }) => to.map(({ id }) => id))
          .sort(),
      ).toEqual(['ada', 'bo']),
    );
    expect(gateway.all('message')[0]).toMatchObject({ from: 'me', data: 'hi', group: 'red' });
    await bo.leave();
    await holds(team, ['me']);
  });

  test('a place on the sphere is in meters, for a player, a gateway and the server API', async () => {
    const world = await sdkWorld(codec, { geometry: 'sphere', placeReach: 500 });
    const me = await world.join('me', { lat: 0, lng: 179.999 });
    const [near, far] = [
      await world.join('near', { lat: 0, lng: -179.9995 }),
      await world.join('far', { lat: 0, lng: -179.998 }),
    ];
    const gateway = await world.gateway();
    const npc = await gateway.join({ id: 'npc', lat: 50, lng: 0 });
    await until(() => expect(me.neighbors.size).toBe(3));
    const heard = [near, far].map((avatar) => {
      const log = [];
      for (const event of ['message', 'announcement']) avatar.on(event, ({ data }) => log.push(data));
      return log;
    });
    const place = { lat: 0, lng: 180, radius: 100 };
    await expect(me.send(0, { place: { ...place, radius: 400 } })).rejects.toMatchObject({ code: 'forbidden' });
    await Promise.all([me.send('player', { place }), npc.send('gateway', { place })]);
    expect(await apiOf(world).post('announce', { data: 'api', place })).toMatchObject({ avatars: 1 });
    await Promise.all([me.send('last'), npc.send('last')]);
    const all = [
      ['api', 'gateway', 'last', 'last', 'player'],
      ['last', 'last'],
    ];
    await until(() => expect(heard.map((log) => log.sort())).toEqual(all));
  });
});
