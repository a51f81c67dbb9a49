import { globalNeighbors, offsetPoints, shapeOf } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { crowdOf, inStrips } from '../../../../../test/shards/staging.ts';
import { Lockstep } from '../../../../../test/support/lockstep.ts';
import { layOutOnSphere } from '../../../../../test/support/sphere-layouts.ts';
import { FEATURED } from '../index.ts';

const features = [FEATURED];

/** Everybody sees the performers, who change no link. A performer sees the one nearest to it, and that one's neighbors. */
function expectStaged(lockstep, count, { k = 3, geometry = 'plane' } = {}) {
  const { avatars } = lockstep;
  const { x, y } = offsetPoints(avatars);
  const sets = globalNeighbors(avatars.slice(0, count), k, Infinity, geometry);
  const performers = [...avatars.keys()].slice(count);
  for (const index of performers) {
    const way = (other) => shapeOf(geometry).squaredDistance(x[index], y[index], x[other], y[other]);
    const [nearest] = [...Array(count).keys()].sort((a, b) => way(a) - way(b));
    sets.push(nearest === undefined ? [] : [nearest, ...sets[nearest]]);
  }
  expect(avatars.map((_, index) => lockstep.neighborsOf(index).sort())).toEqual(
    sets.map((set, index) =>
      [...set, ...performers.filter((other) => other !== index)].map((i) => avatars[i].id).sort(),
    ),
  );
}

test.each([
  { k: 1, geometry: 'plane', crowd: crowdOf('islands', 400) },
  { k: 3, geometry: 'plane', crowd: crowdOf('hotspots', 400) },
  { k: 2, geometry: 'sphere', crowd: layOutOnSphere('planet', 400, seededRandom(1)).sort((a, b) => a.x - b.x) },
])(
  'performers are in every view, and follow their crowd from shard to shard (k $k, $geometry)',
  ({ crowd, ...settings }) => {
    const lockstep = inStrips(crowd, [100, 100, 100, 100, 0], { settings, features });
    const beside = (index) => ({ x: crowd[index].x + 7, y: crowd[index].y - 3 });
    for (const [rank, near] of [5, 5, 250].entries())
      lockstep.insert({ id: `star-${rank}`, ...beside(near), featured: true }, 3);
    lockstep.tick(60);
    expectStaged(lockstep, 400, settings);

    for (const near of [399, 120, 30]) {
      lockstep.move(400, beside(near).x, beside(near).y);
      lockstep.shards[lockstep.avatars[402].host].merge();
      for (let tick = 0; tick < 30; tick++) {
        lockstep.tick();
        for (let index = 0; index < 400; index += 7) expect(lockstep.neighborsOf(index)).toContain('star-0');
      }
      expectStaged(lockstep, 400, settings);
      expect(lockstep.avatars[400].host).toBe(lockstep.avatars[near].host);
    }
  },
);

test.each([0, 1, 2])('performers see each other in a world of %i others, also on two shards', (count) => {
  const lockstep = inStrips(crowdOf('uniform', count), [count, 0], { features });
  for (const host of [0, 1, 1])
    lockstep.insert({ id: `star-${lockstep.avatars.length}`, x: host * 900, y: 5, featured: true }, host);
  lockstep.tick(40);
  expectStaged(lockstep, count);
});

test('the range hides no performer, but limits what one sees, and one who leaves is gone at once', () => {
  const lockstep = new Lockstep({ features, shards: 1, settings: { range: 10 } });
  for (const [id, x] of Object.entries({ near: 0, far: 5000 })) lockstep.insert({ id, x, y: 0 }, 0);
  lockstep.insert({ id: 'star', x: 100, y: 0, featured: true }, 0);
  lockstep.tick(2);
  expect([0, 1, 2].map((index) => lockstep.neighborsOf(index))).toEqual([['star'], ['star'], ['near']]);
  lockstep.leave(2);
  lockstep.tick();
  expect([...lockstep.shards[0].viewSizes()]).toEqual([0, 0]);
});

test('a jump clear of the neighbors is a teleport, however far off the performers are', () => {
  const lockstep = new Lockstep({ features, shards: 1 });
  lockstep.insert({ id: 'star', x: 9e8, y: 0, featured: true }, 0);
  lockstep.insert({ id: 'jumper', x: 0, y: 0 }, 0);
  lockstep.tick();
  lockstep.insert({ id: 'friend', x: 100, y: 0 }, 0);
  lockstep.tick();
  lockstep.move(1, 5000, 0);
  lockstep.tick();
  expect(lockstep.tables[0].get('jumper').jumps).toBe(1);
});

test('a troupe neither makes a shard split nor keeps a still crowd from coming to rest', () => {
  const crowd = crowdOf('uniform', 12);
  const lockstep = inStrips(crowd.slice(0, 1), [1, 0], { features });
  for (let rank = 0; rank < 10; rank++) lockstep.insert({ ...crowd[6], id: `star-${rank}`, featured: true }, 0);
  lockstep.tick(5);
  expect(lockstep.shards[0].split('1')).toBe(false);
  for (const avatar of crowd.slice(1)) lockstep.insert(avatar, 0);
  lockstep.tick(5);
  expect(lockstep.shards[0].split('1')).toBe(true);
  lockstep.tick(200);
  const transfers = lockstep.transfers();
  lockstep.tick(100);
  expect(lockstep.transfers()).toBe(transfers);
  expect(lockstep.loads()).not.toContain(0);
});
