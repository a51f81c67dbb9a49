import { ShardCaller } from '@kiwano/allocator-core';
import { Caller } from '@kiwano/rpc';
import { handling } from '@kiwano/rpc/messages';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../../../rpc/src/server.ts';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { announce } from '../api/commands.ts';
import { IDENTIFY, PASS_COMMAND } from '../methods.ts';

/** Shards that answer every call with their reply, or never if it is undefined. */
async function callerOf(...replies) {
  const shards = new ShardCaller(new Caller(), SYSTEM_CLOCK);
  const list = replies.map(async (reply, at) => {
    const answer = () => reply ?? new Promise(() => {});
    const server = await serve('127.0.0.1:0', { calls: [handling(IDENTIFY, answer), handling(PASS_COMMAND, answer)] });
    onTestFinished(server.close);
    return { id: `shard-${at}`, address: `127.0.0.1:${server.port}` };
  });
  shards.update(await Promise.all(list));
  onTestFinished(() => shards.update([]));
  return { shards, calls: vi.spyOn(shards, 'ask').mock };
}

const search = async (shards) =>
  (await shards.search(IDENTIFY, { dot: 1 }, ({ id }) => id !== '')).map(({ reply }) => reply?.id);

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
  expect(await announce(shards, undefined, ['proxy'], { data: 1 })).toEqual({ avatars: 3, missedProxies: [] });
  expect(calls.settledResults[0].type).toBe('incomplete');
});
