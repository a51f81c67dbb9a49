import { expect, test } from 'vitest';
import { nearestShard, overloadReason } from './placement.ts';

const ORIGIN = { x: 0, y: 0 };
const link = (id, hosted, more = {}) => ({ id, status: { hosted, leaving: false, lateForMs: 0, ...ORIGIN, ...more } });
const unheard = { id: 'unheard', status: undefined };

test('the nearest active shard comes first, then idle ones by id, then a draining one', () => {
  const links = [
    unheard,
    link('draining', 5, { leaving: true }),
    link('idle-b', 0),
    link('idle-a', 0),
    link('far', 5, { x: 1e10, y: 1e10 }),
    link('near', 5, { x: 10 }),
  ];
  const chosen = links.map((_, dropped) => nearestShard(links.slice(0, links.length - dropped), 0, 0)?.id);
  expect(chosen).toEqual(['near', 'far', 'idle-a', 'idle-b', 'draining', undefined]);
});

test('a join needs a shard that is staying', () => {
  expect(overloadReason([unheard, link('a', 0, { leaving: true })], ORIGIN, 0)).toBe('no shard is available');
  expect(overloadReason([link('a', 1e6)], ORIGIN, 1e6)).toBeUndefined();
});

test('the fleet is full only when every shard is, counting joins that no shard has reported yet', () => {
  const links = [link('a', 25), link('b', 8), link('c', 0, { leaving: true })];
  expect(overloadReason(links, ORIGIN, 1, 10)).toBeUndefined();
  expect(overloadReason(links, ORIGIN, 2, 10)).toBe('every shard is full');
});

test('late ticks refuse a join after five seconds, in that zone alone, and only with no idle shard', () => {
  const fleet = (lateForMs) => [link('late', 9000, { lateForMs, busy: 0.9 }), link('well', 9, { x: 1000 })];
  expect(overloadReason(fleet(5000), ORIGIN, 0)).toBe('the shards cannot keep up');
  expect(overloadReason(fleet(4999), ORIGIN, 0)).toBeUndefined();
  expect(overloadReason(fleet(5000), { x: 900, y: 0 }, 0)).toBeUndefined();
  expect(overloadReason([...fleet(5000), link('idle', 0)], ORIGIN, 0)).toBeUndefined();
});

test('a shard that is late with little work of its own refuses nobody', () => {
  expect(overloadReason([link('starved', 9000, { lateForMs: 60_000, busy: 0.1 })], ORIGIN, 0)).toBeUndefined();
  expect(overloadReason([link('preempted', 200, { lateForMs: 60_000, busy: 0.9 })], ORIGIN, 0)).toBeUndefined();
});
