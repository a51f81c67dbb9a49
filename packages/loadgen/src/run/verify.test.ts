import { expect, test } from 'vitest';
import { verifyViews } from './verify.ts';

/** A thin rhombus at k = 1: all see one another, but for the two far ends, west and east. */
function rhombus() {
  const steps = { west: [-1000, 0], east: [1000, 0], north: [0, 101], south: [0, -100] };
  const seen = (id) => [id, { id, x: steps[id][0] / 100, y: steps[id][1] / 100, state: null }];
  const views = {
    west: ['north', 'south'],
    east: ['north', 'south'],
    north: ['west', 'east', 'south'],
    south: ['west', 'east', 'north'],
  };
  const world = { k: 1, tickHz: 100, lingerMs: 0 };
  const crowd = Object.entries(steps).map(([id, [x, y]]) => {
    return { id, x, y, avatar: { world, neighbors: new Map(views[id].map(seen)) } };
  });
  return { crowd, west: crowd[0].avatar.neighbors, seen };
}

test('exact views pass', async () => {
  expect(await verifyViews(rhombus().crowd, 0, () => {})).toMatchObject({ views: 4, wrongViews: 0, differences: [] });
});

test.each([
  ['"west" does not see its neighbor "north"', ({ west }) => west.delete('north')],
  ['"west" sees "east", who is not its neighbor', ({ west, seen }) => west.set(...seen('east'))],
  ['"west" sees "ghost", who has left or is not of this crowd', ({ west }) => west.set('ghost', { x: 0, y: 0 })],
  ['"west" sees "north" at (0, 1) instead of (0, 1.01)', ({ west }) => Object.assign(west.get('north'), { y: 1 })],
  [
    '"west" sees "north" at (0, 1.011) instead of (0, 1.01)',
    ({ west }) => Object.assign(west.get('north'), { y: 1.011 }),
  ],
])('names the difference: %s', async (difference, spoil) => {
  const world = rhombus();
  spoil(world);
  expect(await verifyViews(world.crowd, 0, () => {})).toMatchObject({ wrongViews: 1, differences: [difference] });
});

test('waits for one who lingers', async () => {
  const { crowd, west, seen } = rhombus();
  west.set(...seen('east'));
  let looks = 0;
  const verdict = await verifyViews(crowd, 30_000, () => ++looks === 5 && west.delete('east'));
  expect(verdict.wrongViews).toBe(0);
  expect(looks).toBeGreaterThan(5);
});

test('is not content with views that are right only in passing', async () => {
  const { crowd, west, seen } = rhombus();
  const flicker = () => west.delete('east') || west.set(...seen('east'));
  expect((await verifyViews(crowd, 100, flicker)).wrongViews).toBe(1);
});
