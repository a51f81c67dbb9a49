import { randomUUID } from 'node:crypto';
import { lacksPrivateRedis, PrivateCluster } from '@kiwano/registry/testing';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { PATIENTLY } from '../../../../../test/support/processes.ts';
import { Verdict } from '../messages.pb.ts';
import { CLUSTER_PARTITIONS } from '../store/partition.ts';
import { MAX_MERGED_OBJECTS } from '../store/redis-imports.ts';
import { Tiling } from '../tiling.ts';
import { bytes, coordinator, openStore } from './coordinator.ts';
import { objectsCommand } from './support.ts';

const skip = lacksPrivateRedis();
const cluster = skip ? undefined : await PrivateCluster.start({ replicas: true });
afterAll(() => cluster?.stop());

const spot = new Tiling('plane', 1).spotOf(0, 0);
const named = (name, count) => Array.from({ length: count }, (_, index) => `${name} ${index}`);
const batchOf = (ids) => [ids.map((id) => ({ id, x: 0, y: 0, spot, state: bytes(''), readOnly: false, expiresAt: 0 }))];
const listed = async (store) => (await store.inTile('', 999)).objects.map(({ id }) => id).sort();

describe.skipIf(skip)('objects on a Redis Cluster', { timeout: 120_000 }, () => {
  test('the commands bring a world onto every node, and out again as it was', async () => {
    const run = (args, input?) => objectsCommand(cluster, [...args, ...cluster.flags], input);
    const objects = named('coin', 40).map((id, x) => ({ space: 'cave', id, x, y: 0, state: x, creator: 'bob' }));
    objects.push({ id: 'coin 0', x: -1, y: 0, state: null, readOnly: true });
    expect(await run(['import', '-'], objects.map((object) => JSON.stringify(object)).join('\n'))).toMatchObject({
      code: 0,
    });
    for (const keys of await cluster.keys('*"default":objects:records')) expect(keys.length).toBeOneOf([2, 3]);
    const [header, ...lines] = (await run(['export'])).out.trim().split('\n').map(JSON.parse);
    expect(header).toEqual({ format: 'kiwano-objects', formatVersion: 2, geometry: 'plane' });
    const byPlace = (a, b) => a.x - b.x;
    expect(lines.sort(byPlace)).toEqual(
      objects.sort(byPlace).map((object) => ({ ...object, version: expect.any(Number) })),
    );
  });

  test.for([
    ['merges', false],
    ['replaces', true],
  ])('an import that %s is whole or nothing, after whichever call its command dies', async ([, replace]) => {
    const [old, fresh] = [named('old', 24), named('new', 24)];
    const whole = [...(replace ? [] : old), ...fresh].sort();
    const world = randomUUID();
    const [store, dying] = await Promise.all([1, 2].map(() => openStore(cluster.access, 'plane', world)));
    const { ask } = await coordinator(store);
    const run = dying.link.run.bind(dying.link);
    let left = 0;
    vi.spyOn(dying.link, 'run').mockImplementation((...args) =>
      left-- > 0 ? run(...args) : Promise.reject(new Error('dead')),
    );
    const endings = [];
    for (let calls = 0, result; result !== 'done'; calls++) {
      // This also clears away an import that died undecided.
      expect(await store.import(batchOf(old), true)).toBe('done');
      left = calls;
      result = await dying.import(batchOf(fresh), replace).catch(() => 'dead');
      const committed = async () => {
        await ask({ since: 0 });
        const [keys] = (await cluster.keys(`*"objects 49"*${world}*:meta`)).filter(({ length }) => length > 0);
        return (await cluster.client(cluster.primaries[0]).hget(keys[0], 'import'))?.includes('committed') ?? false;
      };
      await expect.poll(committed, { ...PATIENTLY, interval: 5 }).toBe(false);
      const found = await listed(store);
      expect(found).toBeOneOf([whole, old.toSorted()]);
      endings.push(found.includes('new 0') ? 'whole' : 'nothing');
    }
    expect(endings.length - endings.indexOf('whole')).toBeGreaterThan(CLUSTER_PARTITIONS);
    expect(endings.lastIndexOf('nothing')).toBe(endings.indexOf('whole') - 1);
    for (const [index, keys] of (await cluster.keys(`*${world}*:import:*`)).entries())
      for (const key of keys) expect(await cluster.client(cluster.primaries[index]).ttl(key)).toBeGreaterThan(0);
  });

  test('an import is refused as a whole for its size or its geometry, and so is a shard', async () => {
    const [plane, sphere] = await Promise.all(
      ['plane', 'sphere'].map((shape) => openStore(cluster.access, shape, 'one')),
    );
    const { ask, put } = await coordinator(plane);
    await ask({ writes: [put('door', 1)] });
    expect(await plane.import(batchOf(named('new', MAX_MERGED_OBJECTS + 1)), false)).toBe('too many');
    await expect(sphere.import(batchOf(['round']), false)).rejects.toThrow('lie on a plane');
    for (let partition = 0; partition < CLUSTER_PARTITIONS; partition++) {
      const load = { shard: 's', partition, term: 0, depth: 21, writes: [], tiles: ['7'] };
      await expect(sphere.exchange(load)).rejects.toThrow('lie on a plane');
    }
    expect(await listed(plane)).toEqual(['door']);
    expect(await sphere.import(batchOf(['round']), true)).toBe('done');
    expect(await listed(sphere)).toEqual(['round']);
  });

  test('objects that keep moving are written once each time, through a resharding and a failover', async () => {
    for (const node of cluster.primaries) await cluster.client(node).flushall();
    const store = await openStore(cluster.access);
    const { ask, put, content } = await coordinator(store);
    const ids = named('ball', 24);
    const writer = { id: 'ann', x: 0, y: 0, reach: 1e9, maxObjects: ids.length };
    let versions = ids.map(() => 0);
    let rounds = 0;
    const move = async () => {
      const body = content(20_000 * ++rounds, { state: bytes(`${rounds}`) });
      const writes = ids.map((id, at) => put(id, 0, { version: versions[at], content: body, writer }));
      const written = async () => {
        const { outcomes } = await ask({ writes });
        expect(outcomes).toMatchObject(ids.map(() => ({ verdict: Verdict.written })));
        return outcomes.map(({ version }) => version);
      };
      versions = await vi.waitFor(written, PATIENTLY);
    };
    const isWhole = async () => {
      const { objects } = await vi.waitFor(() => store.inTile('', 99), PATIENTLY);
      expect(new Map(objects.map(({ id, version }) => [id, version]))).toEqual(
        new Map(ids.map((id, at) => [id, versions[at]])),
      );
      expect(objects.map(({ x }) => x)).toEqual(ids.map(() => 20_000 * rounds));
    };
    await move();
    let moving = true;
    const resharded = cluster.reshard(0, 1).finally(() => (moving = false));
    while (moving) await move();
    expect(await resharded).toBe(3);
    await isWhole();

    const { floor } = await ask({ since: 0 });
    await cluster.failOver(1);
    await move();
    await isWhole();
    // That makes shards load their tiles again.
    expect((await ask({ since: 0 })).floor).toBeGreaterThan(floor);
    const [{ verdict }] = (await ask({ writes: [put('one more', 1, { writer })] })).outcomes;
    expect(verdict).toBe(Verdict.tooManyOwned);
  });
});
