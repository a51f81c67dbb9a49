import { expect, test } from 'vitest';
import { routeInserts } from './route-inserts.ts';

const shard = (id, status, barycenter = null) => ({ id, status, barycenter });

test('each point goes to the active shard with the nearest barycenter', () => {
  const shards = [
    shard('idle', 'idle'),
    shard('west', 'active', { x: -10, y: 0 }),
    shard('north', 'active', { x: 0, y: 10 }),
    shard('leaving', 'draining', { x: 1, y: 1 }),
  ];
  expect(routeInserts(shards, [1, 1, -1, -1, 1e8, 0])).toEqual(['north', 'west', 'north']);
});

test('an empty world starts on one shard, and no shard is named if there is none', () => {
  const shards = [shard('a', 'draining'), shard('b', 'idle'), shard('c', 'idle')];
  expect(routeInserts(shards, [0, 0, 500, 500])).toEqual(['b', 'b']);
  expect(routeInserts([], [0, 0])).toEqual(['']);
});

test('a shard to which the proxy is linked is named if its barycenter is at most twice as far', () => {
  const shards = [0, 90].map((x) => ({ id: `at ${x}`, status: 'active', barycenter: { x, y: 0 } }));
  expect(routeInserts(shards, [29, 0, 31, 0], 'plane', ['at 90'])).toEqual(['at 0', 'at 90']);
});
