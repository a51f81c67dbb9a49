import { OPERATOR_SERVICE, serve } from '@kiwano/rpc';
import { createRoleContext, defaultSettings } from '@kiwano/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { announce } from './api/commands.ts';
import { ShardCaller } from './shard-caller.ts';

/** Shards that answer every call with their reply, or never if it is undefined. */
async function callerOf(...replies) {
  const shards = new ShardCaller(createRoleContext(defaultSettings('allocator'), { role: 'allocator' }));
  const list = replies.map(async (reply, at) => {
    const answer = (_, done) => reply && done(null, reply);
    const server = await serve('127.0.0.1:0', OPERATOR_SERVICE, { identify: answer, pass: answer });
    onTestFinished(server.close);
    return { id: `shard-${at}`, address: `127.0.0.1:${server.port}` };
  });
  shards.update(await Promise.all(list));
  onTestFinished(() => shards.update([]));
  return { shards, calls: vi.spyOn(shards, 'ask').mock };
}

const search = async (shards) =>
  (await shards.search('identify', { dot: 1 }, ({ id }) => id !== '')).map(({ reply }) => reply?.id);

test("a search that has its answer ends before a frozen shard's call does", async () => {
  const { shards, calls } = await callerOf(undefined, { id: 'ada' });
  expect(await search(shards)).toEqual([undefined, 'ada']);
  expect(calls.settledResults[0].type).toBe('incomplete');
});

test('a search that finds nothing waits for every shard', async () => {
  const { shards, calls } = await callerOf(undefined, { id: '' });
  expect(await search(shards)).toEqual([undefined, '']);
  expect(calls.settledResults[0].type).toBe('fulfilled');
});

test('an announcement goes round a frozen shard', async () => {
  const { shards, calls } = await callerOf(undefined, { ticket: '', avatars: 3 });
  expect(await announce(shards, ['proxy'], { data: 1 })).toEqual({ avatars: 3, missedProxies: [] });
  expect(calls.settledResults[0].type).toBe('incomplete');
});
