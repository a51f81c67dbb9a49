import { seededRandom } from '@kiwano/crowd/models';
import { globalNeighbors, offsetPoints, spaceOf } from '@kiwano/geometry';
import { expect, test } from 'vitest';
import { Lockstep } from '../support/lockstep.ts';
import { layOutOnSphere } from '../support/sphere-layouts.ts';
import { crowdOf, inStrips } from './staging.ts';

/** Everybody sees the performers, who change no link. A performer sees the one nearest to it, and that one's neighbors. */
function expectStaged(overlay, count, { k = 3, geometry = 'plane' } = {}) {
  const { avatars } = overlay;
  const { x, y } = offsetPoints(avatars);
  const sets = globalNeighbors(avatars.slice(0, count), k, Infinity, geometry);
  const performers = [...avatars.keys()].slice(count);
  for (const index of performers) {
    const way = (other) => spaceOf(geometry).squaredDistance(x[index], y[index], x[other], y[other]);
    const [nearest] = [...Array(count).keys()].sort((a, b) => way(a) - way(b));
    sets.push(nearest === undefined ? [] : [nearest, ...sets[nearest]]);
  }
  expect(avatars.map((_, index) => overlay.neighborsOf(index).sort())).toEqual(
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
    const overlay = inStrips(crowd, [100, 100, 100, 100, 0], { settings });
    const beside = (index) => ({ x: crowd[index].x + 7, y: crowd[index].y - 3 });
    for (const [rank, near] of [5, 5, 250].entries())
      overlay.insert({ id: `star-${rank}`, ...beside(near), featured: true }, 3);
    overlay.tick(60);
    expectStaged(overlay, 400, settings);

    for (const near of [399, 120, 30]) {
      overlay.move(400, beside(near).x, beside(near).y);
      overlay.shards[overlay.avatars[402].host].merge();
      for (let tick = 0; tick < 30; tick++) {
        overlay.tick();
        for (let index = 0; index < 400; index += 7) expect(overlay.neighborsOf(index)).toContain('star-0');
      }
      expectStaged(overlay, 400, settings);
      expect(overlay.avatars[400].host).toBe(overlay.avatars[near].host);
    }
  },
);

test.each([0, 1, 2])('performers see each other in a world of %i others, also on two shards', (count) => {
  const overlay = inStrips(crowdOf('uniform', count), [count, 0]);
  for (const host of [0, 1, 1])
    overlay.insert({ id: `star-${overlay.avatars.length}`, x: host * 900, y: 5, featured: true }, host);
  overlay.tick(40);
  expectStaged(overlay, count);
});

test('the range hides no performer, but limits what one sees, and one who leaves is gone at once', () => {
  const overlay = new Lockstep({ shards: 1, settings: { range: 10 } });
  for (const [id, x] of Object.entries({ near: 0, far: 5000 })) overlay.insert({ id, x, y: 0 }, 0);
  overlay.insert({ id: 'star', x: 100, y: 0, featured: true }, 0);
  overlay.tick(2);
  expect([0, 1, 2].map((index) => overlay.neighborsOf(index))).toEqual([['star'], ['star'], ['near']]);
  overlay.leave(2);
  overlay.tick();
  expect([...overlay.shards[0].viewSizes()]).toEqual([0, 0]);
});

test('a jump clear of the neighbors is a teleport, however far off the performers are', () => {
  const overlay = new Lockstep({ shards: 1 });
  overlay.insert({ id: 'star', x: 9e8, y: 0, featured: true }, 0);
  overlay.insert({ id: 'jumper', x: 0, y: 0 }, 0);
  overlay.tick();
  overlay.insert({ id: 'friend', x: 100, y: 0 }, 0);
  overlay.tick();
  overlay.move(1, 5000, 0);
  overlay.tick();
  expect(overlay.shards[0].inspector.find({ id: 'jumper' }).record.jumps).toBe(1);
});

test('a troupe neither makes a shard split nor keeps a still crowd from coming to rest', () => {
  const crowd = crowdOf('uniform', 12);
  const overlay = inStrips(crowd.slice(0, 1), [1, 0]);
  for (let rank = 0; rank < 10; rank++) overlay.insert({ ...crowd[6], id: `star-${rank}`, featured: true }, 0);
  overlay.tick(5);
  expect(overlay.shards[0].split('1')).toBe(false);
  for (const avatar of crowd.slice(1)) overlay.insert(avatar, 0);
  overlay.tick(5);
  expect(overlay.shards[0].split('1')).toBe(true);
  overlay.tick(200);
  const transfers = overlay.transfers();
  overlay.tick(100);
  expect(overlay.transfers()).toBe(transfers);
  expect(overlay.loads()).not.toContain(0);
});
