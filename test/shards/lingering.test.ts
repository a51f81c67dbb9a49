import { describe, expect, test } from 'vitest';
import { inStrips } from './staging.ts';

// With k=1, "usher" steps between "west" and "east" and parts them. "north" and "south" close the ring round them.
const CAST = [
  { id: 'west', x: -100, y: 0 },
  { id: 'north', x: 0, y: 1000 },
  { id: 'usher', x: 0, y: 150 },
  { id: 'south', x: 0, y: -150 },
  { id: 'east', x: 100, y: 0 },
];
const [USHER, EAST] = [2, 4];

describe.each([
  ['on one shard', [5]],
  ['across a border', [3, 2]],
])('%s', (_, loads) => {
  function parted(settings = {}) {
    const lockstep = inStrips(CAST, loads, { pinned: true, settings: { k: 1, ...settings } });
    lockstep.tick(10);
    expect(lockstep.neighborsOf(0)).toContain('east');
    lockstep.move(USHER, 0, 30);
    lockstep.tick();
    expect(lockstep.neighborsOf(0)).not.toContain('east');

    /** View entries that are no neighbors. */
    const lingering = () =>
      lockstep.shards.reduce((sum, shard) => {
        const neighbors = shard.hostedIds().flatMap((id) => shard.neighborsOf(id));
        return sum + shard.summary().viewEntries - neighbors.length;
      }, 0);
    return { lockstep, lingering };
  }

  test.each([
    [1000, 10, 10],
    [3000, 10, 30],
    [500, 20, 10],
    [0, 10, 0],
  ])('a parted pair lingers for %i ms, which at %i Hz is %i ticks', (lingerMs, tickHz, expected) => {
    const { lockstep, lingering } = parted({ lingerMs, tickHz });
    const counts = Array.from({ length: expected + 2 }, () => {
      const count = lingering();
      lockstep.tick();
      return count;
    });
    expect(counts).toEqual([...Array(expected).fill(2), 0, 0]);
  });

  test('a pair that meets again has the whole time anew', () => {
    const { lockstep, lingering } = parted();
    lockstep.tick(7);
    lockstep.move(USHER, 0, 150);
    lockstep.tick();
    lockstep.move(USHER, 0, 30);
    lockstep.tick(10);
    expect(lingering()).toBe(2);
    lockstep.tick();
    expect(lingering()).toBe(0);
  });

  test.each([
    ['leaves the world', (lockstep) => lockstep.leave(EAST)],
    ['teleports', (lockstep) => lockstep.move(EAST, 90_000, 0)],
  ])('lingering ends at once when one of them %s', (_, act) => {
    const { lockstep, lingering } = parted();
    act(lockstep);
    lockstep.tick();
    expect(lockstep.neighborsOf(0)).not.toContain('east');
    expect(lingering()).toBe(0);
  });
});
