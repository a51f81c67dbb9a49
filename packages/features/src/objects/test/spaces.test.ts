import { describe, expect, test } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';
import { logOf, sdkWorld, tokenFor } from '../../../../../test/support/sdk-world.ts';
import { callerOf } from './support.ts';

const states = (objects) => Object.fromEntries([...objects.values()].map(({ id, state }) => [id, state]));

describe.each([
  ['json', 'plane', { x: 1, y: 2 }],
  ['binary', 'sphere', { lat: 10, lng: 180 }],
])('objects in spaces, in %s on the %s', (codec, geometry, at) => {
  test('an id is unique within its space, and a player sees and writes its own space', async () => {
    const world = await sdkWorld(codec, { geometry, shards: 2 });
    const ada = await world.join('ada', at, { space: 'cave', spaces: ['room *'] });
    const bo = await world.join('bo', at, { space: 'room 1' });
    for (const who of [ada, bo]) {
      await who.putObject({ id: 'door', ...at, state: who.id });
      await until(() => expect(states(who.objects)).toEqual({ door: who.id }));
    }
    await expect(bo.putObject({ id: 'bomb', ...at, space: 'cave' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(bo.deleteObject(ada.objects.get('door'))).rejects.toMatchObject({ code: 'conflict' });
    await ada.putObject({ id: 'gift', ...at, state: 1, space: 'room 1' });
    await until(() => expect(states(bo.objects)).toEqual({ door: 'bo', gift: 1 }));
    expect(states(ada.objects)).toEqual({ door: 'ada' });

    await ada.travel({ space: 'room 1', ...at });
    await until(() => expect(states(ada.objects)).toEqual({ door: 'bo', gift: 1 }));
    await ada.deleteObject(ada.objects.get('door'));
    await ada.away();
    await until(() => expect([ada, bo].map(({ objects }) => states(objects))).toEqual([{ gift: 1 }, { gift: 1 }]));

    // The server may put an avatar where its token would not let it go.
    await callerOf(world)('POST', 'teleport', { id: 'bo', space: 'cave', ...at });
    await until(() => expect(states(bo.objects)).toEqual({ door: 'ada' }));
    await bo.deleteObject(bo.objects.get('door'));
  });

  test('a gateway tells the objects of its spaces apart', async () => {
    const world = await sdkWorld(codec, { geometry });
    const gateway = await world.gateway();
    const spaces = ['default', 'a', 'b'];
    const bots = await Promise.all(spaces.map((space) => gateway.join({ id: space, space, ...at })));
    for (const bot of bots) await bot.putObject({ id: 'door', ...at, state: bot.id });
    const shows = (...doors) =>
      until(() => expect(spaces.map((space) => gateway.objectsIn(space).get('door')?.state)).toEqual(doors));
    await shows('default', 'a', 'b');
    expect(states(gateway.objects)).toEqual({ door: 'default' });
    await gateway.putObject({ ...gateway.objectsIn('a').get('door'), state: 'open' });
    await shows('default', 'open', 'b');

    const gone = logOf(gateway, 'objectGone');
    await gateway.away();
    await bots[2].travel({ space: 'a', ...at });
    await shows('default', 'open', undefined);
    expect(gone).toMatchObject([{ id: 'door', space: 'b' }]);
    await bots[0].travel({ space: 'b', ...at });
    await shows(undefined, 'open', 'b');
  });
});

test('nothing of the old space follows the reset of a travel, while its objects keep changing', async () => {
  const world = await sdkWorld('binary');
  const gateway = await world.gateway();
  const client = await Client.open(world.proxies[0], 'json');
  let [space, resets] = ['a', 0];
  const seen = [];
  const route = ['a', 'b', 'empty', 'a', 'default', 'b', 'b'];
  client.onUpdate = ({ reset, objects }) => {
    if (reset) space = route[resets++];
    for (const { state } of objects?.set ?? []) seen.push([resets, space, state]);
  };
  await client.join({ space, token: await tokenFor('ada', { spaces: ['*'] }) });
  let busy = true;
  const writers = ['a', 'b', 'default'].map(async (space) => {
    for (let version = 0; busy; )
      version = await gateway.putObject({ id: 'ball', x: 0, y: 0, space, state: space, version });
  });
  for (const [index, to] of route.entries()) {
    if (index > 0) await client.request({ type: 'travel', space: to, x: 0, y: 0 });
    await until(() => expect(to === 'empty' ? resets : seen.at(-1)?.[0]).toBe(index + 1));
  }
  busy = false;
  await Promise.all(writers);
  expect(seen.filter(([, space, state]) => space !== state)).toEqual([]);
});

test('the server API reads and writes each space, and deletes the objects of one', async () => {
  const world = await sdkWorld('binary', { shards: 2 });
  const call = callerOf(world);
  const gateway = await world.gateway();
  const spaces = ['default', 'a', 'a"7', '7'];
  for (const space of spaces) await call('PUT', 'object', { id: 'door', x: 0, y: 0, version: 0, space, state: space });
  const inSpace = (space) => `space=${encodeURIComponent(space)}`;
  const listed = async (space) => (await call('GET', `objects?x=0&y=0&radius=1e9&${inSpace(space)}`)).objects;
  const doors = () => Promise.all(spaces.map(async (space) => (await listed(space)).map(({ state }) => state).join()));
  expect(await doors()).toEqual(spaces);
  expect(await call('GET', 'object?id=door')).not.toHaveProperty('space');
  expect(await call('GET', 'object?id=door&space=')).toMatchObject({ status: 400 });
  const { status: _, ...read } = await call('GET', 'object?id=door&space=7');
  const { version } = await call('PUT', 'object', read);
  expect(await call('DELETE', `object?id=door&version=${version}`)).toMatchObject({ status: 409 });
  expect(await call('DELETE', `object?id=door&version=${version}&space=7`)).toMatchObject({ status: 200 });

  await Promise.all(
    Array.from({ length: 300 }, (_, x) => gateway.putObject({ id: `${x}`, x: 100 * x, y: 0, space: 'a' })),
  );
  const bot = await gateway.join({ id: 'bot', x: 0, y: 0, space: 'a' });
  await until(() => expect(gateway.objectsIn('a').size).toBe(3));
  expect(await call('DELETE', 'space?name=a')).toMatchObject({ status: 409 });
  await bot.leave();
  expect(await call('DELETE', 'space?name=a')).toMatchObject({ status: 200 });
  expect(await doors()).toEqual(['default', '', 'a"7', '']);
  expect(await call('DELETE', 'space?name=default')).toMatchObject({ status: 200 });
  expect(await doors()).toEqual(['', '', 'a"7', '']);
  await until(async () => expect(await world.metric('kiwano_proxy_objects')).toBe(0));
});
