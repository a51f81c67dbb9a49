import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { layOut } from '../support/layouts.ts';
import { Lockstep } from '../support/lockstep.ts';
import { spaceOf } from '../support/sight-rule.ts';

const named = (name) => ({ name, revision: 0 });

function fill(lockstep, sizes, hostOf) {
  const random = seededRandom(1);
  for (const [name, size] of Object.entries(sizes)) {
    for (const [index, avatar] of layOut('hotspots', size, random).entries())
      lockstep.insert({ ...avatar, id: `${name}/${index}`, space: named(name) }, hostOf(name, index));
  }
}

const rooms = (count, size) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`room${i}`, size]));

/** How many shards host each space. */
function spread(lockstep) {
  const hosts = {};
  for (const avatar of lockstep.avatars)
    hosts[spaceOf(avatar)] = (hosts[spaceOf(avatar)] ?? new Set()).add(avatar.host);
  return Object.fromEntries(Object.entries(hosts).map(([name, { size }]) => [name, size]));
}

function expectEven(loads) {
  const mean = loads.reduce((a, b) => a + b) / loads.length;
  expect(Math.max(...loads), `${loads}`).toBeLessThan(1.15 * mean);
}

test('small spaces are balanced whole, and then cost no packets', () => {
  let packets = 0;
  const lockstep = new Lockstep({ shards: 4, onPacket: () => packets++ });
  fill(lockstep, rooms(200, 4), (name) => (['room1', 'room2', 'room3'].includes(name) ? Number(name.at(-1)) : 0));
  lockstep.tick(150);
  expectEven(lockstep.loads());
  expect(new Set(Object.values(spread(lockstep)))).toEqual(new Set([1]));
  packets = 0;
  for (let tick = 0; tick < 20; tick++) {
    for (const [index, { x, y }] of lockstep.avatars.entries()) lockstep.move(index, x + 1, y);
    lockstep.tick();
  }
  expect(packets).toBe(0);
});

test('a small space that begins on several shards gathers on one', () => {
  const lockstep = new Lockstep({ shards: 4 });
  fill(lockstep, rooms(20, 8), (_name, index) => index % 4);
  lockstep.tick(80);
  expect(new Set(Object.values(spread(lockstep)))).toEqual(new Set([1]));
});

test('a large space spreads to shards that have only rooms, and gathers again when it has shrunk', () => {
  const lockstep = new Lockstep({ shards: 3, settings: { splitAt: 200 } });
  fill(lockstep, { hall: 600, room1: 4, room2: 4 }, (name) => (name === 'hall' ? 0 : Number(name.at(-1))));
  lockstep.tick(300);
  expectEven(lockstep.loads());
  expect(spread(lockstep).hall).toBe(3);
  for (let index = 20; index < 600; index++) lockstep.leave(index);
  lockstep.tick(100);
  expect(new Set(lockstep.avatars.slice(0, 20).map(({ host }) => host)).size).toBe(1);
});

test('a split and a drain move small spaces whole', () => {
  const lockstep = new Lockstep({ shards: 3 });
  fill(lockstep, rooms(90, 5), () => 0);
  lockstep.tick(5);
  expect(lockstep.shards[0].split('1')).toBe(true);
  lockstep.tick(10);
  expect(lockstep.loads()).toEqual([225, 225, 0]);
  expect(lockstep.shards[1].split('2')).toBe(true);
  lockstep.tick(60);
  lockstep.shards[0].drain(lockstep.nowMs);
  lockstep.tick(2);
  expect(lockstep.loads()[0]).toBe(0);
  expectEven(lockstep.loads().slice(1));
  expect(new Set(Object.values(spread(lockstep)))).toEqual(new Set([1]));
});

test('a traveler has its view on the shard of its new space after one tick, and an empty space is forgotten', () => {
  const lockstep = new Lockstep({ shards: 2 });
  fill(lockstep, { a: 1, b: 3 }, (name) => Number(name === 'b'));
  lockstep.tick(5);
  lockstep.travel(0, named('b'), 1, 1);
  lockstep.tick();
  expect(lockstep.neighborsOf(0).sort()).toEqual(['b/0', 'b/1', 'b/2']);
  lockstep.tick(40);
  expect(lockstep.tables.map(({ spaces }) => [...spaces.all()].map(({ name }) => name))).toEqual([
    ['default'],
    ['default', 'b'],
  ]);
});

test('the near rule sends a lone avatar its nearest of a spawn point, and not the whole crowd', () => {
  const lockstep = new Lockstep({ shards: 2, settings: { k: 1, nearCount: 20 }, pinned: true });
  for (let index = 0; index < 3000; index++) lockstep.insert({ id: `p${index}`, x: 0, y: 0 }, 0);
  lockstep.insert({ id: 'far', x: 500, y: 300 }, 1);
  let most = 0;
  for (let tick = 0; tick < 40; tick++) {
    lockstep.tick();
    most = Math.max(most, lockstep.shards[1].summary().outBorder);
  }
  expect(lockstep.neighborsOf(3000).length).toBeGreaterThanOrEqual(20);
  expect(most).toBeLessThan(300);
});
