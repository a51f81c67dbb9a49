import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Client, devFleet, player } from '../../../../../test/support/client.ts';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { objectsCommand } from './support.ts';

const ROLES = ['shard', 'proxy', 'dispatcher', 'allocator'];

describe.skipIf(lacksPrivateRedis())('stored objects', { timeout: 150_000 }, () => {
  test('they stay visible without Redis, and every acknowledged write outlives all processes', async () => {
    const redis = await PrivateRedis.create('--appendonly', 'yes', '--appendfsync', 'always');
    const fleet = await ProcessFleet.create({ KIWANO_MESSAGES_PER_SECOND: '1000' }, redis);
    await fleet.startRoles({ shard: 2 });
    const writer = await Client.join(`ws://${fleet.running('proxy')[0].address}`, 'binary', {});
    const put = (id, version, state) => writer.request({ type: 'object.put', id, x: 1, y: 1, version, state });
    const walker = await player(fleet.url, { x: 0, y: 0 });
    await put('door', 0);
    await expect.poll(() => walker.objects.size).toBe(1);
    const held = () => Promise.all(fleet.running('shard').map((shard) => shard.metric('kiwano_shard_objects')));
    await expect.poll(held).toEqual([1, 1]);

    walker.move({ x: 101, y: 20 });
    await expect.poll(() => walker.objects.size).toBe(0);
    await redis.kill();
    await fleet.running('shard')[(await fleet.hosted()).indexOf(2)].stop('SIGKILL');
    expect(await put('late', 0)).toMatchObject({ code: 'unavailable', retryAfterMs: 500 });
    walker.move({ x: 0, y: 0 });
    await expect.poll(() => [...walker.objects.keys()]).toEqual(['door']);
    await redis.start();
    await expect.poll(() => put('late', 0, 'again'), PATIENTLY).toMatchObject({ type: 'ack' });

    const counts = Array(20).fill(0);
    const count = async (index) => {
      for (let reply = { version: 0 }; ; counts[index]++) {
        reply = await put(`counter ${index}`, reply.version, counts[index] + 1).catch(() => ({}));
        if (reply.type !== 'ack') return;
      }
    };
    for (const index of counts.keys()) void count(index);
    await expect.poll(() => Math.min(...counts), PATIENTLY).toBeGreaterThan(3);
    await Promise.all([
      redis.kill(),
      ...ROLES.flatMap((role) => fleet.running(role).map((one) => one.stop('SIGKILL'))),
    ]);

    await fleet.startRoles();
    const { objects } = await player(fleet.url, { x: 0, y: 0 });
    await expect.poll(() => objects.size).toBe(22);
    // The write that was under way may be there too.
    for (const [index, acknowledged] of counts.entries())
      expect(objects.get(`counter ${index}`).state - acknowledged).toBeOneOf([0, 1]);
  });

  test('an import is whole or nothing, shows in a running world, and comes out as it went in', async () => {
    const redis = await (await PrivateRedis.create()).start();
    onTestFinished(() => redis.stop());
    const run = (args, input?) => objectsCommand(redis, args, input);
    const ada = await player((await devFleet({ redis: redis.url, maxNesting: 40 })).url, { id: 'ada', x: 0, y: 0 });
    const state = JSON.parse(`${'['.repeat(40)}"é\\n\u2028\u2029"${']'.repeat(40)}`);
    await ada.putObject({ id: 'own', x: 1, y: 1, state, ttlMs: 1e9 });
    const shows = (...ids) => expect.poll(() => [...ada.objects.keys()].sort()).toEqual(ids);

    const good = '{"id":"a","x":2,"y":3,"readOnly":true}';
    const refusals = {
      [`${good}\n\n{"id":"b","x":"1","y":1}`]: 'line 3: x must be a finite number',
      [`${good}\n${good}`]: 'line 2: line 1 has the same id',
      '{"format":"kiwano-objects","formatVersion":3}': 'line 1: this file has formatVersion 3',
      '{"id":"a","lat":1,"lng":1}': 'lie on a plane, not a sphere',
    };
    for (const [input, message] of Object.entries(refusals))
      expect(await run(['import', '-'], input)).toMatchObject({ code: 1, error: expect.stringContaining(message) });
    const saved = (await run(['export'])).out;
    expect(saved.trim().split('\n').map(JSON.parse)).toEqual([
      { format: 'kiwano-objects', formatVersion: 1, geometry: 'plane' },
      { ...ada.objects.get('own'), creator: 'ada' },
    ]);

    await run(['import', '-'], Buffer.from(`\ufeff${good}\r\n`, 'utf16le'));
    await shows('a', 'own');
    const before = ada.objects.get('own');
    await run(['import', '--replace', '-'], saved);
    await shows('own');
    expect(ada.objects.get('own')).toEqual({ ...before, version: expect.toSatisfy((now) => now > before.version) });
    await ada.deleteObject(ada.objects.get('own'));
    await shows();

    await ada.travel({ space: 'cave', x: 0, y: 0 });
    await run(['import', '-'], `${good}\n{"id":"a","space":"cave","x":5,"y":6}`);
    await shows('a');
    const [header, ...lines] = (await run(['export'])).out.trim().split('\n').map(JSON.parse);
    expect(header.formatVersion).toBe(2);
    expect(lines.sort((a, b) => a.x - b.x)).toEqual([
      { ...JSON.parse(good), state: null, version: expect.any(Number) },
      { ...ada.objects.get('a'), space: 'cave' },
    ]);
  });
});
