import { randomUUID } from 'node:crypto';
import { lacksPrivateRedis, PrivateCluster, PrivateRedis } from '@kiwano/registry/testing';
import fc from 'fast-check';
import { Redis } from 'ioredis';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { Verdict } from '../messages.pb.ts';
import { prefixOf } from '../names.ts';
import { bytes, coordinator, openStore } from '../test/coordinator.ts';
import { MAX_SPARE_REVISIONS, MAX_TILE_OBJECTS } from './exchange.ts';
import { MemoryObjectStore } from './memory-object-store.ts';
import { CLUSTER_PARTITIONS, partitionOf } from './partition.ts';

const skip = lacksPrivateRedis();
const redis = skip ? undefined : await (await PrivateRedis.create()).start();
const cluster = skip ? undefined : await PrivateCluster.start();
const raw = redis && new Redis(redis.url);
afterAll(() => {
  raw?.disconnect();
  return Promise.all([redis?.stop(), cluster?.stop()]);
});

const inRedis = (geometry?, world?) => openStore({ url: redis.url }, geometry, world);

const STORES = {
  memory: (geometry) => new MemoryObjectStore(SYSTEM_CLOCK, geometry),
  Redis: inRedis,
  'partitions in memory': (geometry) => new MemoryObjectStore(SYSTEM_CLOCK, geometry, CLUSTER_PARTITIONS),
  'a cluster': (geometry, world?) => openStore(cluster.access, geometry, world),
};

describe.skipIf(skip).each(Object.keys(STORES))('objects in %s', (kind) => {
  const open = async (world?) => STORES[kind]('plane', world);

  test('a write under another term changes nothing, and one with a known key applies once', async () => {
    const { ask, put } = await coordinator(await open());
    const write = put('a', 1);
    expect(await ask({ term: 12_345, writes: [write] })).toMatchObject({
      outcomes: [{ verdict: Verdict.stale }],
      last: 0,
    });
    const [{ version }] = (await ask({ writes: [write] })).outcomes;
    await ask({ writes: [put('a', 1, { version, content: undefined })] });
    expect(await ask({ writes: [write] })).toMatchObject({ outcomes: [{ verdict: 0, version }], changes: [] });
    expect((await ask({ writes: [put('a', 1)] })).outcomes[0].version).toBeGreaterThan(version + 1);
  });

  test('a tile of any depth holds objects with any id', async () => {
    const store = await open();
    const { ask, put, content } = await coordinator(store);
    await ask({ writes: [' ', '7', 'zebra', '🍎'].map((id) => put(id, 1)) });
    for (const depth of [1, 25, 26])
      expect((await store.inTile(content(1).spot.slice(0, depth), 9)).objects).toHaveLength(4);
  });

  test('no name of a space and no id passes for another', async () => {
    const store = await open();
    const { ask, put, content } = await coordinator(store);
    const spaces = ['default', 'a', 'a"', '"a"', 'a\\', 'a\n', 'a b', '7', '"default"', 'ÿ', '%d(', '🍎'.repeat(64)];
    const ids = ['b', '\nb', '"a"\nb', 'ÿ"a"\nb'];
    const writes = spaces.flatMap((space) => ids.map((id) => put(id, 1, { space })));
    const { outcomes } = await ask({ writes });
    for (const [index, { id, space, content }] of writes.entries())
      expect(await store.get(id, space)).toMatchObject({ id, spot: content.spot, version: outcomes[index].version });
    for (const space of spaces)
      expect((await store.inTile(prefixOf(space), 99)).objects.map(({ id }) => id).sort()).toEqual(ids.toSorted());

    const brief = { space: 'a\n', content: content(1, { ttlMs: 1 }, 'a\n') };
    await ask({ writes: [put('b', 1, { ...brief, version: (await store.get('b', 'a\n')).version })] });
    await expect.poll(async () => (await ask({ since: 0 })).changes).toMatchObject([{ id: 'b', object: undefined }]);
    expect(await store.get('b', 'a')).toBeDefined();
  });

  test('the revisions of tiles that are empty again do not pile up', async () => {
    const world = randomUUID();
    const store = await open(world);
    const { ask, put } = await coordinator(store);
    const places = Array.from({ length: MAX_SPARE_REVISIONS + 1 }, (_, index) => 20_000 * (index + 1));
    let { last, depth } = await ask({ writes: [put('ball', 0)] });
    // So many moves would take Redis seconds.
    if (kind === 'Redis') await raw.zadd(`kiwano:"${world}":objects:revisions`, ...places.flatMap((x) => [last, x]));
    else if (kind === 'a cluster') {
      const keys = await cluster.keys(`*${world}*:revisions`);
      const node = cluster.primaries[keys.findIndex(({ length }) => length > 0)];
      await cluster.client(node).zadd(keys.flat()[0], ...places.flatMap((x) => [last, x]));
    } else {
      const request = { shard: 'fast', partition: partitionOf({ id: 'ball' }, store.partitions), depth, tiles: [] };
      const { term } = await store.exchange({ ...request, term: 0, writes: [] });
      for (const x of places)
        ({ last } = await store.exchange({
          ...request,
          term,
          writes: [put('ball', x, { key: `${x}`, version: last })],
        }));
    }
    expect(await ask({ since: 0 })).toMatchObject({ touched: [], floor: expect.toSatisfy((floor) => floor > last) });
  });

  test('an expiry outlasts later writes, and is a change like any other', async () => {
    const store = await open();
    const { ask, put, content } = await coordinator(store);
    const timed = async (id) => (await ask({ writes: [put(id, 1, { content: content(1, { ttlMs: 1500 }) })] })).last;
    await ask({ writes: [put('saved', 1, { version: await timed('saved'), content: content(1, { ttlMs: 0 }) })] });
    await ask({ writes: [put('doomed', 2, { version: await timed('doomed') })] });
    const swept = async () =>
      expect((await ask({ since: 0 })).changes).toMatchObject([{ id: 'doomed', object: undefined }]);
    await vi.waitFor(swept, { timeout: 20_000 });
    expect(await store.get('saved')).toMatchObject({ expiresAt: 0 });
  });

  test('a listing that is cut short says so, even if expired objects took its places', async () => {
    const store = await open();
    const { ask, put, content, tileAt } = await coordinator(store);
    await ask({ writes: [put('a', 1, { content: content(1, { ttlMs: 1 }) }), put('b', 1), put('c', 1)] });
    await expect.poll(() => store.get('a')).toBeUndefined();
    expect(await store.inTile(tileAt(1), 2)).toMatchObject({ objects: [{ id: 'b' }], truncated: true });
    expect(await store.inTile(tileAt(1), 4)).toMatchObject({ objects: { length: 2 }, truncated: false });
  });

  test('a full tile takes no more, but its objects can still change', async () => {
    const store = await open();
    const { ask, put } = await coordinator(store);
    for (let at = 0; at < MAX_TILE_OBJECTS; at += 250) {
      // Partitions that race for the last places say `stale`, and a proxy then sends the write again.
      for (let left = Array.from({ length: 250 }, (_, index) => put(`${at + index}`, 1)); left.length > 0; ) {
        const { outcomes } = await ask({ writes: left });
        left = left.filter((_, index) => outcomes[index].verdict === Verdict.stale);
      }
    }
    const { version } = await store.get(`${MAX_TILE_OBJECTS - 1}`);
    const writes = [put('more', 2), put(`${MAX_TILE_OBJECTS - 1}`, 2, { version }), put('elsewhere', 1e6)];
    const { outcomes } = await ask({ writes });
    expect(outcomes.map(({ verdict }) => verdict)).toEqual([Verdict.tileFull, 0, 0]);
    const moved = await ask({ writes: [put('elsewhere', 2, { version: outcomes[2].version })] });
    expect(moved.outcomes).toMatchObject([{ verdict: Verdict.tileFull }]);
  });

  test.for([
    ['an avatar', Verdict.tooManyOwned, () => ({ id: 'ann', maxObjects: 20 })],
    ['the world', Verdict.worldFull, (index) => ({ id: `${index}`, maxObjects: 1, maxWorldObjects: 20 })],
  ])('coordinators that race fill the limit of %s exactly', async ([, refusal, limits]) => {
    const store = await open();
    const racers = await Promise.all(['a', 'b', 'c'].map((shard) => coordinator(store, 'plane', shard)));
    const verdicts = [];
    const race = async ({ ask, put }, racer) => {
      const ids = Array.from({ length: 15 }, (_, index) => 15 * racer + index);
      let writes = ids.map((id) => put(`${id}`, 1, { writer: { x: 0, y: 0, reach: 1e4, ...limits(id) } }));
      while (writes.length > 0) {
        const { outcomes } = await ask({ writes });
        verdicts.push(...outcomes.map(({ verdict }) => verdict).filter((verdict) => verdict !== Verdict.stale));
        writes = writes.filter((_, index) => outcomes[index].verdict === Verdict.stale);
      }
    };
    await Promise.all(racers.map(race));
    expect(verdicts.sort()).toEqual([...Array(20).fill(Verdict.written), ...Array(25).fill(refusal)]);
    expect((await store.inTile('', 99)).objects).toHaveLength(20);
  });

  test('a poll lists no more tiles than it allows, or only those that it names', async () => {
    const { ask, put, tileAt } = await coordinator(await open());
    const writes = Array.from({ length: 80 }, (_, index) => put(`${index}`, 20_000 * index));
    const { outcomes } = await ask({ writes });
    expect(await ask({ since: 0, maxTouched: 1 })).toMatchObject({ changed: 80, touched: [] });
    expect((await ask({ since: 0, maxTouched: 80 })).touched).toHaveLength(80);
    const among = [tileAt(20_000), tileAt(-50_000)];
    expect((await ask({ since: 0, among })).touched).toEqual([{ tile: among[0], revision: outcomes[1].version }]);
    expect((await ask({ since: outcomes[1].version, among })).touched).toEqual([]);
  });
});

describe.skipIf(skip)('objects in Redis', () => {
  const step = fc.record({
    id: fc.constantFrom('a', 'b', '"\n 🍎'),
    space: fc.constantFrom(undefined, undefined, 'a', '7 "\n'),
    x: fc.constantFrom(-20_000, -3, 5, 9000, 40_000),
    current: fc.nat(4),
    remove: fc.nat(3),
    readOnly: fc.constantFrom(undefined, undefined, true, false),
    state: fc.constantFrom(undefined, bytes(''), bytes('"="'), bytes('{"é":"\\n"}')),
    writer: fc.constantFrom(undefined, 'ann', 'b\nb'),
    key: fc.nat(60),
    depth: fc.constantFrom(21, 21, 21, 21, 20),
  });

  test.for([
    ['plane', 'Redis', 'memory', 20],
    ['sphere', 'Redis', 'memory', 20],
    ['plane', 'a cluster', 'partitions in memory', 6],
  ])('on the %s, %s answers any series of writes as %s does', async ([geometry, real, model, numRuns]) => {
    /** Versions follow the clock, so they are compared by their order. */
    const play = async (store, steps) => {
      const { ask, put, content, tileAt } = await coordinator(store, geometry);
      const replies = Array.from({ length: store.partitions }, () => []);
      for (const { id, space, x, current, remove, readOnly, state, writer, key, depth } of steps) {
        const version = current > 0 ? ((await store.get(id, space))?.version ?? 0) : 1;
        const who = writer && { id: writer, x: 0, y: 0, reach: 25_000, maxObjects: 1, maxWorldObjects: 2 };
        const body = remove === 0 ? undefined : content(x, { readOnly, state }, space);
        const writes = [put(id, x, { key: `${key}`, space, version, content: body, writer: who })];
        const reply = await ask({ writes, depth, tiles: [tileAt(x, space), '"a"'], since: 0 });
        for (const { objects } of reply.tiles) objects.sort((a, b) => a.version - b.version);
        reply.touched.sort((a, b) => a.revision - b.revision || a.tile.localeCompare(b.tile));
        replies[partitionOf({ id, space }, store.partitions)].push(reply);
      }
      return replies.map(inOrder);
    };
    const inOrder = (replies) => {
      const text = JSON.stringify(replies, (name, value) => (name === 'creator' ? undefined : value));
      const versions = [...new Set(text.match(/(?<=:)\d{16}/g))].sort();
      return JSON.parse(text.replace(/(?<=:)\d{16}/g, (version) => `"v${versions.indexOf(version)}"`));
    };
    const same = async (steps) => {
      expect(await play(await STORES[real](geometry), steps)).toEqual(await play(STORES[model](geometry), steps));
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 45, maxLength: 45 }), same), { seed: 8, numRuns });
  });

  test('stored format 1 opens whole, and a newer format or another geometry is refused', async () => {
    const key = (kind) => `kiwano:"format 1":objects:${kind}`;
    const spot = '70000000000000000000000000';
    await raw.hset(key('meta'), { format: 1, geometry: 'plane', last: 90, floor: 80, depth: 21, base: 80 });
    await raw.hset(key('records'), {
      door: `90 ${spot} 150 25 1 0\n\n{"open":true}`,
      coin: `0 ${spot} 1 2 0 9000000000000\n"ann"\n`,
    });
    await raw.zadd(key('index'), 0, `${spot}door`, 0, `${spot}coin`);
    const store = await inRedis('plane', 'format 1');
    expect((await store.inTile('7', 10)).objects).toEqual([
      { id: 'coin', x: 1, y: 2, spot, version: 80, readOnly: false, expiresAt: 9e12, creator: 'ann', state: bytes('') },
      { id: 'door', x: 150, y: 25, spot, version: 90, readOnly: true, expiresAt: 0, state: bytes('{"open":true}') },
    ]);
    await expect((await inRedis('sphere', 'format 1')).get('door')).rejects.toThrow('lie on a plane, not a sphere');
    await raw.hset(key('meta'), { format: 3 });
    await expect(coordinator(store)).rejects.toThrow('stored in format 3, and this release reads up to 2');
  });

  test('a full Redis still loads tiles, and refuses writes', async () => {
    const { ask, put, tileAt } = await coordinator(await inRedis());
    await ask({ writes: [put('a', 1)] });
    await raw.config('SET', 'maxmemory', 1);
    onTestFinished(() => raw.config('SET', 'maxmemory', 0));
    expect(await ask({ writes: [put('b', 1)], tiles: [tileAt(1)], since: 0 })).toMatchObject({
      outcomes: [{ verdict: Verdict.unavailable }],
      tiles: [{ objects: [{ id: 'a' }] }],
    });
  });

  test('a full Redis still deletes and expires objects, and remembers no refusal', async () => {
    const store = await inRedis();
    const { ask, put, content } = await coordinator(store);
    const first = put('a', 1);
    const [{ version }] = (await ask({ writes: [first, put('b', 1, { content: content(1, { ttlMs: 1 }) })] })).outcomes;
    await expect.poll(() => store.get('b')).toBeUndefined();
    await raw.config('SET', 'maxmemory', 1);
    onTestFinished(() => raw.config('SET', 'maxmemory', 0));
    const [refused, deleted] = [1, version].map((version) => put('a', 1, { version, content: undefined }));
    const { outcomes, changes } = await ask({ writes: [first, refused, deleted, put('c', 1)], since: 0 });
    const { written, unavailable } = Verdict;
    expect(outcomes.map(({ verdict }) => verdict)).toEqual([written, unavailable, written, unavailable]);
    expect(changes).toMatchObject(['a', 'b'].map((id) => ({ id, object: undefined })));
    expect(await raw.keys(`*${refused.key}*`)).toEqual([]);
  });

  test('only an import that replaces everything changes the geometry', async () => {
    const [plane, sphere] = await Promise.all(['plane', 'sphere'].map((geometry) => inRedis(geometry, 'reshaped')));
    const object = (id) => ({ id, x: 0, y: 0, spot: '7'.repeat(26), state: bytes(''), readOnly: false, expiresAt: 0 });
    await plane.import([[object('flat')]], false);
    await expect(sphere.import([[object('round')]], false)).rejects.toThrow('import --replace');
    expect(await sphere.import([[object('round')]], true)).toBe('done');
    expect((await sphere.inTile('7', 9)).objects).toMatchObject([{ id: 'round' }]);
    await expect(plane.get('flat')).rejects.toThrow('lie on a sphere, not a plane');
  });
});
