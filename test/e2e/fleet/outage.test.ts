import { connect } from '@kiwano/client';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { Gathering } from './gathering.ts';

test.skipIf(lacksPrivateRedis())(
  'play, transfers and recovery need no Redis, dispatcher or allocator, and the fleet rebuilds an empty Redis',
  { timeout: 180_000 },
  async () => {
    const fleet = await ProcessFleet.start({ shard: 3, proxy: 2 }, { KIWANO_SPLIT_AT: '10', KIWANO_K: '1' });
    const gathering = await new Gathering().join(fleet.url, 30);
    await expect.poll(async () => Math.min(...(await fleet.hosted())), PATIENTLY).toBeGreaterThan(0);
    const transfers = async () => {
      const counts = await Promise.all(fleet.running('shard').map((one) => one.metric('kiwano_shard_transfers_total')));
      return counts.reduce((a, b) => a + b);
    };

    await fleet.redis.stop();
    for (const role of ['dispatcher', 'allocator']) await fleet.running(role)[0].stop('SIGKILL');
    await gathering.expectExactViews();
    const before = await transfers();
    gathering.scatter();
    await gathering.expectExactViews();
    await expect.poll(transfers, PATIENTLY).toBeGreaterThan(before);

    await fleet.running('shard')[0].stop('SIGKILL');
    gathering.scatter();
    await gathering.expectExactViews();

    await fleet.redis.start();
    await fleet.add('allocator');
    await fleet.ready();
    const listed = async () => (await fleet.listing()).shards.reduce((sum, { hosted }) => sum + hosted, 0);
    await expect.poll(listed, PATIENTLY).toBe(30);
    // One of these proxies can know of that avatar only through Redis.
    for (const { address } of fleet.running('proxy')) {
      await expect(connect(`ws://${address}`, { id: 'guest-0', x: 0, y: 0 })).rejects.toMatchObject({
        code: 'id_taken',
      });
    }
    await gathering.join(fleet.url, 2);
    await gathering.expectExactViews();
    expect(gathering.closeCodes).toEqual([]);
  },
);
