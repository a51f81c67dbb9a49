import { describe, expect, test } from 'vitest';
import { Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';

/** A client's objects from now on, by the rules of the protocol. */
function objectsOf(client) {
  const objects = new Map();
  client.onUpdate = ({ reset, objects: { gone = [], set = [] } = {} }) => {
    if (reset) objects.clear();
    for (const id of gone) if (!objects.delete(id)) throw new Error(`${id} left a view that it was not in`);
    for (const object of set) objects.set(object.id, object);
  };
  return objects;
}

async function join(url, codec, fields) {
  const client = await Client.open(url, codec);
  const objects = objectsOf(client);
  const put = (id, x, more) => client.request({ type: 'object.put', id, x, y: 0, version: 0, ...more });
  const shows = (...ids) => until(() => expect([...objects.keys()].sort()).toEqual(ids));
  return Object.assign(await client.join(fields), { objects, put, shows });
}

describe.each(CODECS)('in %s', (codec) => {
  test('an avatar reaches and sees only what is in range, within its limits', async () => {
    const { proxies } = await devFleet({ objectRange: 10, maxObjectsPerAvatar: 3, maxObjectsInView: 2 });
    const [near, far] = await Promise.all([0, 50].map((x, index) => join(proxies[index], codec, { x })));
    expect(await near.put('a', 10.01)).toMatchObject({ code: 'forbidden' });
    expect(await near.put('a', 1, { readOnly: true })).toMatchObject({ code: 'forbidden' });
    const { version } = await near.put('a', 10, { key: 'once' });
    expect(await near.put('a', 10, { key: 'once' })).toMatchObject({ type: 'ack', version });
    expect(await near.put('a', 9, { key: 'once' })).toMatchObject({ code: 'conflict', version });
    expect(await far.put('a', 50, { version })).toMatchObject({ code: 'forbidden' });
    expect(await far.put('a', 50)).not.toHaveProperty('version');

    for (const [id, x] of Object.entries({ b: 1, c: 2 })) expect(await near.put(id, x)).toMatchObject({ type: 'ack' });
    expect(await near.put('d', 3)).toMatchObject({ code: 'limit_reached' });
    await near.shows('b', 'c');
    near.move({ x: 9, y: 0 });
    await near.shows('a', 'c');
    await near.request({ type: 'object.delete', id: 'a', version });
    await near.shows('b', 'c');
    expect(await near.put('d', 9, { ttlMs: 1000 })).toMatchObject({ type: 'ack' });
    await near.shows('c', 'd');
    await near.shows('b', 'c');

    await far.shows();
    far.move({ x: 12, y: 0 });
    await far.shows('c');
  });
});

test('a view of objects that is larger than the send queue arrives, without a reset', async () => {
  const rates = { messageBurst: 1000, sendBytesPerSecond: 1e6, maxObjectsPerAvatar: 1000, maxQueuedBytes: 65_536 };
  const { proxies } = await devFleet(rates);
  const maker = await join(proxies[0], 'binary', {});
  const state = 'x'.repeat(1000);
  for (let batch = 0; batch < 3; batch++)
    await Promise.all(Array.from({ length: 100 }, (_, index) => maker.put(`${batch} ${index}`, 1, { state })));
  const newcomer = await join(proxies[1], 'json', {});
  await until(() => expect(newcomer.objects.size).toBe(300));
  await newcomer.request({ type: 'ping' });
  expect(newcomer.resets).toBe(1);
});

test('a state that is left out counts towards the rate of bytes', async () => {
  const { proxies } = await devFleet({ sendBytesPerSecond: 1, maxDataBytes: 4 });
  const client = await join(proxies[0], 'json', {});
  const { version } = await client.put('a', 1, { state: 'x'.repeat(600) });
  await client.shows('a');
  expect(await client.put('a', 2, { version })).toMatchObject({ code: 'rate_limited' });
  expect(await client.put('a', 2, { version, state: null })).toMatchObject({ type: 'ack' });
});

test('a burst of new objects fills the limit exactly, in a store with partitions and over links on demand', async () => {
  const { proxies } = await devFleet({ redisCluster: true, shards: 3, linkAllUpTo: 0, maxObjectsPerAvatar: 5 });
  const [writer, viewer] = await Promise.all(proxies.map((url) => join(url, 'binary', { space: 'cave' })));
  const ids = [...'abcdefghijkl'];
  const answers = await Promise.all(ids.map((id) => writer.put(id, 1)));
  expect(answers.flatMap(({ code }) => code ?? [])).toEqual(Array(7).fill('limit_reached'));
  await viewer.shows(...ids.filter((_, index) => answers[index].type === 'ack'));
});
