import { PackedReader } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { crowdOf, inStrips } from './staging.ts';

function cutFromProxy() {
  const named = new Set();
  const onBatch = ({ frames }) => {
    for (const frame = new PackedReader(frames); frame.next(); ) named.add(frame.session);
  };
  const lockstep = inStrips(crowdOf('uniform', 20), [20], { onBatch });
  lockstep.tick(20);
  named.clear();
  lockstep.shards[0].proxyDown('proxy', lockstep.nowMs);
  return { lockstep, shard: lockstep.shards[0], named };
}

// Otherwise one who left meanwhile would stay for as long as nobody around it moves.
test('a proxy that comes back is told of each of its avatars, even in a still crowd', () => {
  const { lockstep, shard, named } = cutFromProxy();
  lockstep.tick(20);
  shard.proxyUp('proxy', lockstep.nowMs);
  lockstep.tick();
  expect(named.size).toBe(20);
});

test('the avatars of a proxy that stays away go when the grace period ends', () => {
  const { lockstep } = cutFromProxy();
  lockstep.tick(99);
  expect(lockstep.loads()).toEqual([20]);
  lockstep.tick(2);
  expect(lockstep.loads()).toEqual([0]);
});
