import { describe, expect, test } from 'vitest';
import { Planner } from './planner.ts';

const POLL_MS = 250;

const shard = (id, hosted, more = {}) => ({
  id,
  address: '',
  status: hosted > 0 ? 'active' : 'idle',
  hosted,
  barycenter: null,
  busy: 0,
  late: false,
  ...more,
});

const describeOrder = ({ kind, shard, to }) => (to ? `${kind} ${shard.id} to ${to.id}` : `${kind} ${shard.id}`);
const planOnce = (shards, settings = { splitAt: 100 }) => new Planner(settings).plan(shards, 0).map(describeOrder);

/** The orders of one planner that polls `listAt` for a while, each with its time. */
function planFor(durationMs, listAt) {
  const planner = new Planner({ splitAt: 100 });
  const orders = [];
  for (let nowMs = 0; nowMs <= durationMs; nowMs += POLL_MS) {
    for (const order of planner.plan(listAt(nowMs), nowMs)) orders.push(`${nowMs}: ${describeOrder(order)}`);
  }
  return orders;
}

describe('a split', () => {
  test('comes one avatar past splitAt', () => {
    expect(planOnce([shard('a', 100), shard('b', 0)])).toEqual([]);
    expect(planOnce([shard('a', 101), shard('b', 0)])).toEqual(['split a to b']);
  });

  test('comes for a full shard, whatever splitAt says', () => {
    const settings = { splitAt: 100, maxHosted: 10 };
    expect(planOnce([shard('a', 9), shard('b', 0)], settings)).toEqual([]);
    expect(planOnce([shard('a', 10), shard('b', 0)], settings)).toEqual(['split a to b']);
  });

  test('goes to the late first and then the fullest, with an idle shard each', () => {
    const active = [shard('a', 150), shard('b', 300), shard('c', 20, { late: true, busy: 0.9 })];
    expect(planOnce([...active, shard('d', 0), shard('e', 0)])).toEqual(['split c to d', 'split b to e']);
    expect(planOnce(active)).toEqual([]);
  });

  test.each([
    ['that is late for want of a processor', shard('a', 50, { late: true, busy: 0.1 })],
    ['that is busy but on time', shard('a', 50, { busy: 0.7 })],
    ['with one avatar', shard('a', 1, { late: true, busy: 2 })],
    ['that is draining', shard('a', 500, { status: 'draining' })],
  ])('is not for a shard %s', (_, listed) => {
    expect(planOnce([listed, shard('b', 0)])).toEqual([]);
  });

  test('does not recruit a draining shard', () => {
    expect(planOnce([shard('a', 500), shard('b', 0, { status: 'draining' })])).toEqual([]);
  });

  test('is not ordered again until the reports can show it, and then tries another idle shard', () => {
    expect(planFor(1000, () => [shard('a', 500), shard('b', 0), shard('c', 0)])).toEqual([
      '0: split a to b',
      '1000: split a to c',
    ]);
  });
});

describe('a merge', () => {
  const small = [shard('a', 30), shard('b', 20)];

  test('takes the smallest shard after ten seconds, and the next after three more', () => {
    const listAt = (nowMs) => (nowMs <= 10_000 ? [...small, shard('c', 10)] : small);
    expect(planFor(15_000, listAt)).toEqual(['10000: merge c', '13000: merge b']);
  });

  test('waits anew after a moment without room', () => {
    const listAt = (nowMs) => (nowMs === 9000 ? [shard('a', 31), shard('b', 20)] : small);
    expect(planFor(20_000, listAt)).toEqual(['19250: merge b']);
  });

  test.each([
    ['of the halves of a split', [shard('a', 51), shard('b', 50)]],
    ['of the last shard', [shard('a', 1), shard('b', 0)]],
    ['of busy shards', [shard('a', 5, { busy: 0.2 }), shard('b', 5, { busy: 0.2 })]],
    ['beside a late shard', [...small, shard('c', 1, { late: true })]],
    ['during a drain', [...small, shard('c', 1, { status: 'draining' })]],
    ['beside a shard that needs a split', [shard('a', 101), shard('b', 1), shard('c', 1), shard('d', 1)]],
  ])('never comes %s', (_, shards) => {
    expect(planFor(30_000, () => shards)).toEqual([]);
  });
});
