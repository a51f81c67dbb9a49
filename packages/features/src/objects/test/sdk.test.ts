import { describe, expect, test } from 'vitest';
import { CODECS, until } from '../../../../../test/support/client.ts';
import { logOf, sdkWorld } from '../../../../../test/support/sdk-world.ts';
import { callerOf } from './support.ts';

const ids = ({ objects }) => [...objects.keys()].sort();

describe.each(CODECS)('objects in the SDK, in %s', (codec) => {
  test('one of many wins, a gateway is trusted, and a reconnect shows only real differences', async () => {
    const world = await sdkWorld(codec, { objectRange: 10 });
    const [ada, bo] = await Promise.all(['ada', 'bo'].map((id, x) => world.join(id, { x, y: 0 })));
    const gateway = await world.gateway();
    const [, far] = await Promise.all([5, 500].map((x) => gateway.join({ id: `bot ${x}`, x, y: 0 })));
    await gateway.putObject({ id: 'wall', x: 2, y: 0, readOnly: true });
    await far.putObject({ id: 'far', x: 501, y: 0 });
    await expect(far.putObject({ id: 'near', x: 0, y: 0 })).rejects.toMatchObject({ code: 'forbidden' });
    const version = await ada.putObject({ id: 'apple', x: 1.234, y: 0, state: { ripe: true } });
    await until(() =>
      expect([ada, bo, gateway].map(ids)).toEqual([
        ['apple', 'wall'],
        ['apple', 'wall'],
        ['apple', 'far', 'wall'],
      ]),
    );
    expect(bo.objects.get('apple')).toEqual({ id: 'apple', x: 1.23, y: 0, state: { ripe: true }, version });
    await expect(ada.putObject(ada.objects.get('wall'))).rejects.toThrow('read-only');
    await expect(ada.putObject({ id: 'x', x: 0, y: 0, ttlMs: 0 })).rejects.toMatchObject({ code: 'bad_argument' });

    const grabs = await Promise.allSettled([ada, bo, gateway].map((who) => who.deleteObject({ id: 'apple', version })));
    expect(grabs.flatMap(({ reason }) => reason ?? [])).toMatchObject(Array(2).fill({ code: 'conflict', version: 0 }));
    const old = await bo.putObject({ id: 'old', x: 0, y: 0 });
    await far.leave();
    await until(() => expect([ada, gateway].map(ids)).toEqual(Array(2).fill(['old', 'wall'])));

    const logs = [ada, gateway].flatMap((who) => [logOf(who, 'object'), logOf(who, 'objectGone')]);
    const swap = () =>
      Promise.all([bo.deleteObject({ id: 'old', version: old }), bo.putObject({ id: 'new', x: 0, y: 0 })]);
    await ada.away(() => gateway.away(swap));
    await until(() => expect(logs.map((log) => log.map(({ id }) => id))).toEqual([['new'], ['old'], ['new'], ['old']]));
  });

  test('a state stays unless it is given, and in a full world only trusted callers create', async () => {
    const world = await sdkWorld(codec, { maxObjects: 1 });
    const [ada, gateway] = await Promise.all([world.join('ada', { x: 0, y: 0 }), world.gateway()]);
    const ball = { id: 'ball', x: 1, y: 0 };
    let version = await ada.putObject({ ...ball, state: 'red' });
    await expect(ada.putObject({ ...ball, id: 'bat' })).rejects.toMatchObject({ code: 'limit_reached' });
    await gateway.putObject({ ...ball, id: 'bat' });
    version = await ada.putObject({ ...ball, x: 2, version });
    await until(() => expect(ada.objects.get('ball')).toEqual({ ...ball, x: 2, state: 'red', version }));
    version = await ada.putObject({ ...ball, state: null, version });
    await until(() => expect(ada.objects.get('ball')).toEqual({ ...ball, state: null, version }));
  });

  test('on the sphere, a write whose answer is lost applies once', async () => {
    const world = await sdkWorld(codec, { geometry: 'sphere', tickHz: 2 });
    const ada = await world.join('ada', { lat: 10, lng: 179.9999 });
    await until(async () => expect(await ada.send('there is a view')).toBeUndefined());
    const written = ada.putObject({ id: 'buoy', lat: 10, lng: -179.9999 });
    await until(async () => expect(await world.metric('kiwano_shard_object_changes_total')).toBe(1));
    await ada.away();
    const version = await written;
    await until(() =>
      expect(ada.objects.get('buoy')).toEqual({ id: 'buoy', lat: 10, lng: -179.9999, state: null, version }),
    );
    expect(await world.metric('kiwano_shard_object_changes_total')).toBe(1);
  });
});

test('the server API reads and writes objects anywhere', async () => {
  const world = await sdkWorld('binary');
  const ada = await world.join('ada', { x: 0, y: 0 });
  const call = callerOf(world);
  const door = { id: 'a/../door', x: 3, y: 4, state: { open: false }, version: 0, readOnly: true };
  const { version } = await call('PUT', 'object', { ...door, key: 'k' });
  expect(await call('PUT', 'object', { ...door, key: 'k' })).toEqual({ status: 200, version });
  expect(await call('PUT', 'object', door)).toMatchObject({ status: 409, code: 'conflict', version });
  expect(await call('PUT', 'object', { ...door, x: undefined })).toMatchObject({ status: 400 });
  await call('PUT', 'object', { id: 'far', x: 9e7, y: 0, version: 0 });
  await until(() => expect([...ada.objects.values()]).toEqual([{ ...door, version }]));
  const query = `id=${encodeURIComponent(door.id)}`;
  expect(await call('GET', `object?${query}`)).toEqual({ status: 200, ...door, version });
  const within = async (radius) => (await call('GET', `objects?x=0&y=0&radius=${radius}`)).objects.map(({ id }) => id);
  expect([await within(4.99), await within(5), await within(1e9)]).toEqual([[], [door.id], [door.id, 'far']]);
  expect(await call('DELETE', `object?${query}&version=${version}`)).toMatchObject({ status: 200 });
  expect(await call('GET', `object?${query}`)).toMatchObject({ status: 404 });
  await until(() => expect(ada.objects.size).toBe(0));
});

test("the server API takes back what it gave, with a state of the world's size", async () => {
  const call = callerOf(await sdkWorld('json', { maxStateBytes: 65_536, maxFrameBytes: 70_000 }));
  const chest = { id: 'chest', x: 0, y: 0, state: 'x'.repeat(65_534), version: 0 };
  expect(await call('PUT', 'object', { ...chest, state: `${chest.state}x` })).toMatchObject({ status: 400 });
  await call('PUT', 'object', { ...chest, ttlMs: 1e9 });
  const { status: _, ...read } = await call('GET', 'object?id=chest');
  expect(read).toMatchObject({ state: chest.state, expiresAt: expect.any(Number) });
  const again = await call('PUT', 'object', read);
  const { version } = await call('PUT', 'object', { id: 'chest', x: 1, y: 0, version: again.version });
  expect(await call('GET', 'object?id=chest')).toEqual({ status: 200, ...read, x: 1, version });
});
