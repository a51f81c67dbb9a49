import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { describe, expect, test } from 'vitest';
import { PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { Gathering } from './gathering.ts';

describe.skipIf(lacksPrivateRedis())('a fleet of processes', { timeout: 120_000 }, () => {
  test('starts with each role ahead of those that it needs, and a client ahead of the shard', async () => {
    const fleet = await ProcessFleet.create({ KIWANO_LINGER_MS: '0' });
    const allocator = await fleet.add('allocator');
    await expect.poll(() => allocator.readiness(), PATIENTLY).toBe(503);
    await fleet.redis.start();
    const proxy = await fleet.add('proxy');
    await expect.poll(async () => (await fleet.listing()).proxies.length, PATIENTLY).toBe(1);
    expect(await proxy.readiness()).toBe(503);
    expect((await fetch(`${fleet.url}/v1/connect`)).status).toBe(503);

    const joining = new Gathering().join(fleet.url, 5);
    await fleet.add('shard');
    const gathering = await joining;
    await gathering.expectExactViews();

    const dispatcher = await (await fleet.add('dispatcher')).ready();
    const routedAfterJoin = async () => {
      await gathering.join(fleet.url, 1);
      return dispatcher.metric('kiwano_dispatcher_inserts_total');
    };
    await expect.poll(routedAfterJoin, PATIENTLY).toBeGreaterThan(0);
    await gathering.expectExactViews();
  });

  test('has no place for a shard with another k, which says why and joins once the others are gone', async () => {
    const fleet = await ProcessFleet.start({ dispatcher: 0, proxy: 0 });
    const [first] = fleet.running('shard');
    const odd = await fleet.add('shard', { args: ['--k', 2] });
    const addresses = async () => (await fleet.listing()).shards.map(({ address }) => address);
    await expect.poll(() => odd.stderr, PATIENTLY).toContain('not joining');
    expect(odd.stderr).toMatch(new RegExp(`${first.address} has .*--k 3, and this one .*--k 2`));
    expect(await odd.readiness()).toBe(503);
    expect(await addresses()).toEqual([first.address]);

    expect(await first.stop('SIGTERM')).toBe(0);
    await expect.poll(addresses, PATIENTLY).toEqual([odd.address]);
    expect(odd.stderr.match(/not joining/g)).toHaveLength(1);
  });

  test('has no use for a proxy with another geometry, which says why and is not ready', async () => {
    const fleet = await ProcessFleet.start({ dispatcher: 0, proxy: 0 }, { KIWANO_GEOMETRY: 'sphere' });
    const odd = await fleet.add('proxy', { args: ['--geometry', 'plane'] });
    await expect.poll(() => odd.stderr, PATIENTLY).toContain('it has --geometry sphere, and this proxy plane');
    await (await fleet.add('proxy')).ready();
    expect(await odd.readiness()).toBe(503);
    expect(odd.stderr.match(/not using/g)).toHaveLength(1);
  });
});
