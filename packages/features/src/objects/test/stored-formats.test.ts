import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../../../../../test/support/client.ts';
import { Verdict } from '../messages.pb.ts';
import { shownObject } from '../shown-object.ts';
import { RedisObjectStore } from '../store/redis-object-store.ts';
import { Tiling } from '../tiling.ts';

/** Every lasting key, as the first release's own scripts left it after an import and two writes. */
const FORMAT_1 = JSON.parse(readFileSync(new URL('stored-format-1.json', import.meta.url), 'utf8'));

const OLD_OBJECTS = [
  { id: '"cave"\n🍎', x: -900, y: 0.25, state: 'é', creator: 'ann' },
  { id: 'coin', x: 1, y: -2, state: null, expiresAt: 9e12, creator: 'ann' },
  { id: 'door', x: 1.5, y: 0.25, state: { open: true }, readOnly: true },
].map((object) => {
  const version = Number.parseInt(FORMAT_1.hashes['kiwano:"default":objects:records'][object.id], 10);
  return { ...object, version: version || Number(FORMAT_1.hashes['kiwano:"default":objects:meta'].base) };
});

const tiling = new Tiling('plane', 10_000);

const objectIn = (space, id = 'door') => {
  return { id, x: 0, y: 0, spot: tiling.spotOf(0, 0, space), state: Buffer.from('1'), readOnly: false, expiresAt: 0 };
};

async function open(redis) {
  const store = new RedisObjectStore({
    url: redis.url,
    world: 'default',
    geometry: 'plane',
    log: { info() {}, warn() {} },
  });
  const raw = new Redis(redis.url);
  const close = () => {
    raw.disconnect();
    return store.close();
  };
  onTestFinished(close);
  await until(() => expect(store.link.connected).toBe(true));
  const write = async (write) => {
    const request = { shard: 's', term: 0, depth: tiling.depth, writes: [], tiles: [] };
    const { term } = await store.exchange(request);
    return (await store.exchange({ ...request, term, writes: [{ key: `${term}`, version: 0, ...write }] })).outcomes[0];
  };
  const all = async () => {
    const found = [];
    for await (const batch of store.scan())
      found.push(...batch.map((object) => ({ ...shownObject(object, 'plane'), creator: object.creator })));
    return found.sort((a, b) => Number(!!a.space) - Number(!!b.space) || (a.id < b.id ? -1 : 1));
  };
  // The first release refuses whatever has another value than 1 here.
  const format = () => raw.hget('kiwano:"default":objects:meta', 'format');
  return { store, raw, close, write, all, format };
}

async function releasedWorld() {
  const redis = await (await PrivateRedis.create('--appendonly', 'yes', '--appendfsync', 'always')).start();
  onTestFinished(() => redis.stop());
  const world = await open(redis);
  for (const [key, fields] of Object.entries(FORMAT_1.hashes)) await world.raw.hset(key, fields);
  for (const [key, scores] of Object.entries(FORMAT_1.sortedSets))
    for (const [member, score] of Object.entries(scores)) await world.raw.zadd(key, score, member);
  return { ...world, redis };
}

describe.skipIf(lacksPrivateRedis())('objects that the first release stored', () => {
  test('they open whole in default, and keep format 1 for as long as no other space has an object', async () => {
    const { store, write, all, format } = await releasedWorld();
    expect(await all()).toEqual(OLD_OBJECTS);
    const writer = { id: 'ann', x: 0, y: 0, reach: 1e4, maxObjects: 2 };
    const inCave = { id: '🍎', space: 'cave', content: objectIn('cave') };
    expect(await write({ ...inCave, writer })).toMatchObject({ verdict: Verdict.tooManyOwned });
    expect(await write({ id: 'coin', version: OLD_OBJECTS[1].version })).toMatchObject({ verdict: Verdict.written });
    expect(await format()).toBe('1');

    expect(await write({ ...inCave, writer })).toMatchObject({ verdict: Verdict.written });
    expect(await format()).toBe('2');
    expect(await all()).toEqual([OLD_OBJECTS[0], OLD_OBJECTS[2], expect.objectContaining({ space: 'cave', id: '🍎' })]);
    expect((await store.inTile('', 9)).objects).toHaveLength(2);
    await store.import([[objectIn('default', 'more')]], false);
    expect(await format()).toBe('2');
    await store.import([[objectIn('default')]], true);
    expect(await format()).toBe('1');
  });

  const STEPS = {
    write: ({ write }) => write({ id: 'door', space: 'cave', content: objectIn('cave') }),
    import: ({ store }) => store.import([[objectIn('cave')]], false),
  };

  test.for(Object.keys(STEPS))(
    'the first %s in another space is whole or nothing, wherever Redis dies',
    async (name) => {
      const { redis, ...first } = await releasedWorld();
      const [, folder] = await first.raw.config('GET', 'dir');
      const log = join(
        folder,
        readdirSync(folder, { recursive: true }).find((file) => /(incr|appendonly)\.aof$/.test(file)),
      );
      const before = readFileSync(log).length;
      await STEPS[name](first);
      await first.close();
      await redis.kill();

      // A Redis that is killed leaves some beginning of its log.
      const whole = readFileSync(log);
      const cuts = Array.from({ length: 7 }, (_, index) => Math.round(before + ((whole.length - before) * index) / 6));
      const formats = new Set();
      for (const length of [...cuts, whole.lastIndexOf('EXEC')]) {
        writeFileSync(log, whole.subarray(0, length));
        const world = await open(await redis.start());
        const format = await world.format();
        formats.add(format);
        if (format === '1') {
          expect(await world.all()).toEqual(OLD_OBJECTS);
          await STEPS[name](world);
        }
        expect(await world.all()).toEqual([...OLD_OBJECTS, expect.objectContaining({ space: 'cave', id: 'door' })]);
        expect((await world.store.inTile('"cave"', 9)).objects).toHaveLength(1);
        expect(await world.format()).toBe('2');
        await world.close();
        await redis.kill();
      }
      expect(formats).toEqual(new Set(['1', '2']));
    },
  );
});
