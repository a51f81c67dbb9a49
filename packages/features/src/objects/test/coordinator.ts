import { randomUUID } from 'node:crypto';
import { onTestFinished, vi } from 'vitest';
import { tileOf } from '../names.ts';
import { partitionOf } from '../store/partition.ts';
import { RedisObjectStore } from '../store/redis-object-store.ts';
import { Tiling } from '../tiling.ts';

export const bytes = (text) => new TextEncoder().encode(text);

export async function openStore(access, geometry = 'plane', world = randomUUID()) {
  const store = new RedisObjectStore({ ...access, world, geometry, log: { info() {}, warn() {} } });
  onTestFinished(() => store.close());
  await vi.waitFor(
    () => store.inTile('7', 1).catch((error) => error.name === 'ObjectStoreMismatchError' || Promise.reject(error)),
    { timeout: 20_000, interval: 2 },
  );
  return store;
}

/** A coordinator with a term in each partition. `ask` goes to those that its writes belong to, or else to all. */
export async function coordinator(store, geometry = 'plane', shard = 's') {
  const tiling = new Tiling(geometry, 10_000);
  const terms = Array(store.partitions).fill(0);
  const ask = async ({ writes = [], ...request }) => {
    const shares = terms.map((_, at) => writes.filter((write) => partitionOf(write, terms.length) === at));
    const calls = shares.flatMap((share, partition) => {
      if (share.length === 0 && writes.length > 0) return [];
      const base = { shard, partition, term: terms[partition], depth: tiling.depth, tiles: [] };
      return store.exchange({ ...base, ...request, writes: share }).then((reply) => {
        terms[partition] = reply.term;
        return { ...reply, share };
      });
    });
    await Promise.allSettled(calls);
    const replies = await Promise.all(calls);
    const outcomes = new Map(replies.flatMap(({ share, outcomes }) => share.map((write, at) => [write, outcomes[at]])));
    const all = (name) => replies.flatMap((reply) => reply[name]);
    return {
      ...Object.fromEntries(['changes', 'tiles', 'touched'].map((name) => [name, all(name)])),
      ...Object.fromEntries(['last', 'floor', 'depth'].map((name) => [name, Math.max(...all(name))])),
      changed: all('changed').reduce((sum, count) => sum + count),
      outcomes: writes.map((write) => outcomes.get(write)),
    };
  };
  await ask({});
  const content = (x, more?, space?) => ({
    x,
    y: 7,
    spot: tiling.spotOf(x, 7, space),
    state: bytes('{"é":"\\n"}'),
    ...more,
  });
  const put = (id, x, more = {}) => ({
    key: randomUUID(),
    id,
    version: 0,
    content: content(x, {}, more.space),
    ...more,
  });
  return { ask, put, content, tileAt: (x, space?) => tileOf(tiling.spotOf(x, 7, space), tiling.depth) };
}
