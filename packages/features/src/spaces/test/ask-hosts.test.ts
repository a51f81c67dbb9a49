import { ShardCaller } from '@kiwano/allocator-core';
import { expect, test } from 'vitest';
import { Lockstep } from '../../../../../test/support/lockstep.ts';
import { NO_METER, VirtualTime } from '../../../../../test/support/virtual-time.ts';
import { askHosts } from '../api/ask-hosts.ts';
import { countSpaces } from '../shard/count-spaces.ts';

test.each([6, 18])('among %i shards, a space is counted by its keeper and its hosts', async (size) => {
  const features = [{ name: 'spaces', shard: (core) => countSpaces(core, NO_METER) }];
  const lockstep = new Lockstep({ shards: size, features, pinned: true });
  const join = (name, shard) =>
    lockstep.insert({ id: `${name} ${shard}`, x: shard, y: 0, space: { name, revision: 0 } }, shard);
  for (let shard = 0; shard < size; shard++) join(`room${shard}`, shard);
  for (const shard of [2, 4]) join('hall', shard);
  lockstep.tick(20);

  let calls = 0;
  const call = async (address, _method, request) => {
    calls++;
    return lockstep.shards[address].calls[0].answer(request);
  };
  const shards = new ShardCaller({ call, keepOnly() {} }, new VirtualTime().clock());
  shards.update(lockstep.shards.map((_, index) => ({ id: `${index}`, address: index })));
  const count = async (name) => {
    calls = 0;
    const replies = await askHosts(shards, { names: [name], after: '', limit: 1 });
    return replies.flatMap(({ spaces }) => spaces).reduce((sum, { hosted }) => sum + hosted, 0);
  };
  expect(await count('hall')).toBe(2);
  expect(calls).toBeLessThanOrEqual(4);
  expect(await count('empty')).toBe(0);
  expect(calls).toBeLessThanOrEqual(2);

  // Shards that lack a link may not know of every host.
  for (const [index, shard] of lockstep.shards.entries()) if (index !== 2) shard.peerDown('2', lockstep.nowMs);
  lockstep.shards[2].peerDown('4', lockstep.nowMs);
  expect(await count('hall')).toBe(2);
});
