import { PackedReader } from '@kiwano/rpc/messages';
import { expect, test } from 'vitest';
import { crowdOf, inStrips } from './staging.ts';

function cutFromProxy() {
  const named = new Set();
  const onBatch = ({ frames }) => {
    for (const frame = new PackedReader(frames); frame.next(); ) named.add(frame.session);
  };
  const overlay = inStrips(crowdOf('uniform', 20), [20], { onBatch });
  overlay.tick(20);
  named.clear();
  overlay.shards[0].proxyDown('proxy', overlay.nowMs);
  return { overlay, shard: overlay.shards[0], named };
}

// Otherwise one who left meanwhile would stay for as long as nobody around it moves.
test('a proxy that comes back is told of each of its avatars, even in a still crowd', () => {
  const { overlay, shard, named } = cutFromProxy();
  overlay.tick(20);
  shard.proxyUp('proxy', overlay.nowMs);
  overlay.tick();
  expect(named.size).toBe(20);
});

test('the avatars of a proxy that stays away go when the grace period ends', () => {
  const { overlay } = cutFromProxy();
  overlay.tick(99);
  expect(overlay.loads()).toEqual([20]);
  overlay.tick(2);
  expect(overlay.loads()).toEqual([0]);
});
