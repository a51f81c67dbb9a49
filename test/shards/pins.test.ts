import { expect, test } from 'vitest';
import { SIGHT } from '../../packages/features/src/sight/index.ts';
import { Lockstep } from '../support/lockstep.ts';

const EACH = 9;

/** Shards in a row, with a block of avatars each. With a range of 5 units, only a pin sees into another block. */
function row(shards) {
  const sent = [];
  const onMessage = ({ body }, from, to) => body.$case === 'feature' && sent.push({ from, to });
  const lockstep = new Lockstep({ shards, features: [SIGHT], settings: { k: 1, range: 5 }, onMessage });
  for (let index = 0; index < shards * EACH; index++) {
    const shard = Math.floor(index / EACH);
    lockstep.insert(
      { id: `p${index}`, x: 5000 * shard + 100 * (index % 3), y: 100 * Math.floor((index % EACH) / 3) },
      shard,
    );
  }
  lockstep.tick(20);
  return { lockstep, sent };
}

test.each([10, 20])('among %i shards, pins cost a shard a bounded number of messages', (shards) => {
  const { lockstep, sent } = row(shards);
  const last = shards * EACH - 1;
  for (let tick = 0; tick < 10; tick++) {
    lockstep.patch(0, { pinned: [`p${last}`, `offline${tick}`] });
    lockstep.tick();
    // The search, and the host of the one that it has found.
    expect(sent.splice(0).length).toBeLessThanOrEqual(8 + 1);
  }
  expect(lockstep.neighborsOf(0)).toContain(`p${last}`);

  lockstep.patch(0, { pinned: [`p${last}`] });
  lockstep.tick(5);
  sent.length = 0;
  lockstep.move(last, 5000 * 5 + 50, 50);
  for (let tick = 0; tick < 30; tick++) {
    lockstep.tick();
    expect(lockstep.neighborsOf(0)).toContain(`p${last}`);
  }
  expect(sent.map(({ to }) => to).sort((a, b) => a - b)).toEqual([5, shards - 1]);
});

test('a pinned avatar stays in view when its shard is lost, and is seen when it joins anywhere', () => {
  const { lockstep } = row(20);
  lockstep.patch(0, { pinned: [`p${15 * EACH}`, 'late'] });
  lockstep.tick(10);
  lockstep.crash(15);
  lockstep.insert({ id: 'late', x: 5000 * 10 + 50, y: 50 }, 10);
  for (let tick = 0; tick < 25; tick++) {
    lockstep.tick();
    expect(lockstep.neighborsOf(0)).toContain(`p${15 * EACH}`);
  }
  expect(lockstep.neighborsOf(0)).toContain('late');
});

test('a pin in a space that lives on one shard costs no message', () => {
  const { lockstep, sent } = row(4);
  lockstep.insert({ id: 'ada', x: 0, y: 0, space: { name: 'room', revision: 0 }, pinned: ['p1', 'offline'] }, 0);
  lockstep.tick(10);
  expect([lockstep.neighborsOf(4 * EACH), sent]).toEqual([[], []]);
});
