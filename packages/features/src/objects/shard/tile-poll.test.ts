import { expect, test } from 'vitest';
import { tileOf } from '../names.ts';
import { EXCHANGE_LIMITS } from '../store/exchange.ts';
import { MemoryLedger } from '../store/memory-ledger.ts';
import { Tiling } from '../tiling.ts';
import { TilePoll } from './tile-poll.ts';

const tiling = new Tiling('plane', 10_000);
const spotAt = (index) => tiling.spotOf(20_000 * index, 0);
const tileAt = (index) => tileOf(spotAt(index), tiling.depth);
const range = (from, count) => Array.from({ length: count }, (_, index) => from + index);

/** A shard that holds the first tiles of a row. */
function holder(count) {
  const ledger = new MemoryLedger();
  const held = new Map(range(0, count).map((index) => [tileAt(index), 0]));
  const poll = new TilePoll(held);
  const base = { shard: 's', term: 0, depth: tiling.depth, writes: [], tiles: [] };
  base.term = ledger.exchange(base, 0).term;
  let writes = 0;
  const change = (indexes) => {
    const put = (index) => ({ key: `${++writes}`, id: `${writes}`, version: 0, content: { spot: spotAt(index) } });
    ledger.exchange({ ...base, writes: indexes.map(put) }, 0);
  };
  /** The held tiles that one whole poll finds, and how many names it exchanges. */
  const ask = (between = () => {}) => {
    const result = { found: new Set(), names: 0 };
    for (let more = true; more; between()) {
      const request = { ...base, ...poll.next() };
      const reply = ledger.exchange(request, 0);
      result.names += (request.among?.length ?? 0) + reply.touched.length;
      for (const { tile } of reply.touched) if (held.has(tile)) result.found.add(tile);
      more = poll.read(request, reply);
    }
    return result;
  };
  change([-1]);
  ask();
  return { change, ask };
}

test('a poll costs what the shard holds in a busy world, and what has changed in a quiet one', () => {
  const { change, ask } = holder(10);
  for (const others of [100, 5000, 0]) {
    change([3, ...range(10, others)]);
    expect(ask()).toEqual({ found: new Set([tileAt(3)]), names: 11 });
  }
  change([4]);
  expect(ask()).toEqual({ found: new Set([tileAt(4)]), names: 1 });
  expect(ask().names).toBe(0);
});

test.for([
  ['a list', 0],
  ['names', 3000],
])('a poll by %s that takes several exchanges misses no change made meanwhile', ([, others]) => {
  const count = EXCHANGE_LIMITS.touched + 500;
  const { change, ask } = holder(count);
  change(range(2, count - 2 + others));
  const late = [[], [0], [1]];
  const { found } = ask(() => change(late.shift() ?? []));
  change(late.flat());
  expect(new Set([...found, ...ask().found]).size).toBe(count);
});
