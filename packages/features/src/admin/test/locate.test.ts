import { ShardCaller } from '@kiwano/allocator-core';
import { MemoryRegistry } from '@kiwano/registry/pure';
import { expect, test } from 'vitest';
import { VirtualTime } from '../../../../../test/support/virtual-time.ts';
import { locate } from '../api/locate.ts';

/** Ada's proxy says that it has links to the shards `linked` of 90, and `host` has her. */
async function lookUp({ host, linked, online = true }) {
  const time = new VirtualTime();
  const clock = time.clock();
  const registry = new MemoryRegistry({ clock, resumeGraceMs: 10_000 });
  if (linked) await registry.announce('proxy', { id: 'p', url: '', connections: 1, accepting: true, shards: linked });
  if (online) await registry.claim({ id: 'ada', proxy: 'p', nonce: '1' });
  const asked = new Set();
  const call = async (address) => {
    asked.add(address);
    return { found: address === host ? { record: {} } : undefined };
  };
  const shards = new ShardCaller({ call, keepOnly() {} }, clock, { registry });
  shards.update(Array.from({ length: 90 }, (_, at) => ({ id: `${at}`, address: `${at}` })));
  const found = locate(shards, { id: 'ada' }, shards.patience());
  await time.run(1000);
  return { shard: (await found)?.shard.id, asked: asked.size };
}

test("in a large fleet, a lookup asks only the shards of the avatar's proxy", async () => {
  expect(await lookUp({ host: '7', linked: ['7', '8'] })).toEqual({ shard: '7', asked: 2 });
});

test('it asks no shard about an avatar that no proxy has', async () => {
  expect(await lookUp({ linked: ['7'], online: false })).toEqual({ shard: undefined, asked: 0 });
});

test.each([[['8']], [undefined]])("it asks all if the proxy's report is old or gone: %j", async (linked) => {
  expect(await lookUp({ host: '7', linked })).toEqual({ shard: '7', asked: 90 });
});
