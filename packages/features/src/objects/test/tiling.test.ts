import { shapeOf } from '@kiwano/geometry';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Tiling } from '../tiling.ts';

const within = (limit) => fc.oneof(fc.integer({ min: -limit, max: limit }), fc.constantFrom(-limit, 0, limit));
const WORLDS = { plane: [1e10, 1e10], sphere: [18e8, 9e8] };

test.each(['plane', 'sphere'])('on the %s, the tiles around a point hold all that is in range, and are few', (name) => {
  const [width, height] = WORLDS[name];
  const ranges = fc.constantFrom(1, 700, 10_000, 5e5, 1e9, 1e11);
  const step = fc.double({ min: -1, max: 1, noNaN: true });
  let inRange = 0;
  fc.assert(
    fc.property(within(width), within(height), ranges, step, step, fc.boolean(), (x, y, range, dx, dy, mirrored) => {
      const clamp = (value, limit) => Math.round(Math.max(-limit, Math.min(limit, value)));
      const [toX, toY] = [clamp((mirrored ? -x : x) + dx * range, width), clamp(y + dy * range, height)];
      const tiling = new Tiling(name, range);
      const tiles = tiling.around(tiling.pointOf(x, y), tiling.chordOf(range) + 0.001);
      expect(tiles.length).toBeLessThanOrEqual(27);
      if (shapeOf(name).squaredDistance(x, y, toX, toY) > range ** 2) return;
      inRange++;
      expect(tiles).toContain(tiling.spotOf(toX, toY).slice(0, tiling.depth));
    }),
    { seed: 8, numRuns: 3000 },
  );
  expect(inRange).toBeGreaterThan(1000);
});

test('spots are stored, so they never change', () => {
  const plane = new Tiling('plane', 1);
  expect(plane.spotOf(0, 0)).toBe('70000000000000000000000000');
  expect(plane.spotOf(-1, 1024)).toBe('61111111111111111111111131');
  expect(new Tiling('sphere', 1).spotOf(23_522_000, 488_566_000)).toMatchInlineSnapshot(`"70000055402511543307504046"`);
});
