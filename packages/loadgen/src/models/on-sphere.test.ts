import { shapeOf } from '@kiwano/geometry';
import { expect, test } from 'vitest';
import { createCrowd, crowdOnSphere } from './index.ts';
import { Tangent } from './tangent.ts';

const meters = (ax, ay, bx, by) =>
  Math.sqrt(shapeOf('sphere').squaredDistance(...[ax, ay, bx, by].map((units) => 100 * units))) / 100;

test.each([
  [48.85, 2.35],
  [-16, 180],
  [90, 0],
  [-89.9999, -120],
])('a crowd around %d, %d keeps its distances in meters', (lat, lng) => {
  const options = { model: 'flocking', count: 80, seed: 3 };
  const [flat, round] = [createCrowd(options), crowdOnSphere(options, { lat, lng })];
  for (let i = 0; i < 80; i++) for (const crowd of [flat, round]) crowd.advance(i, 2);
  const tangent = new Tangent({ x: lng * 1e5, y: lat * 1e5 });
  for (let i = 1; i < 80; i++) {
    expect(Math.max(Math.abs(round.x[i]) / 180e5, Math.abs(round.y[i]) / 90e5)).toBeLessThanOrEqual(1);
    expect(meters(round.x[0], round.y[0], round.x[i], round.y[i])).toBeCloseTo(
      Math.hypot(flat.x[i] - flat.x[0], flat.y[i] - flat.y[0]),
      4,
    );
    expect(tangent.offsetOf({ x: round.x[i], y: round.y[i] })).toEqual({
      x: expect.closeTo(flat.x[i], 4),
      y: expect.closeTo(flat.y[i], 4),
    });
  }
});

test('a crowd over the planet has towns in every octant', () => {
  const { x, y } = crowdOnSphere({ model: 'uniform', count: 5000, seed: 1 }, 'planet');
  expect(new Set(Array.from(x, (_, i) => `${Math.floor(x[i] / 90e5)} ${y[i] > 0}`)).size).toBe(8);
  expect(meters(x[0], y[0], x[1], y[1])).toBeLessThan(100);
});
