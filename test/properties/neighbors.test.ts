import { globalNeighbors } from '@kiwano/geometry';
import { createCrowd, seededRandom } from '@kiwano/loadgen/models';
import { toSteps } from '@kiwano/protocol';
import { expect, test } from 'vitest';
import { bruteForceNeighbors } from '../support/brute-force.ts';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';

const sorted = (sets) => sets.map((set) => set.toSorted((a, b) => a - b));

test.each(LAYOUT_NAMES)('neighbors in the %s layout are those of the definition', (name) => {
  for (const [seed, count] of [0, 1, 2, 3, 4, 7, 20, 40, 60, 90, 120].entries()) {
    const avatars = layOut(name, count, seededRandom(seed));
    const k = 1 + (seed % 3);
    expect(sorted(globalNeighbors(avatars, k)), `seed ${seed}`).toEqual(sorted(bruteForceNeighbors(avatars, k)));
  }
});

test.each(LAYOUT_NAMES)('nobody of 1,000 in the %s layout is alone, and views stay small', (name) => {
  const sizes = globalNeighbors(layOut(name, 1000, seededRandom(1)), 3).map((set) => set.length);
  expect(Math.min(...sizes)).toBeGreaterThanOrEqual(3);
  expect(sizes.reduce((a, b) => a + b) / sizes.length).toBeLessThan(70);
});

test.each([1, 2, 3])('with k=3, 96% of a power-law crowd have 30 neighbors or more (seed %i)', (seed) => {
  const { x, y, count } = createCrowd({ model: 'power-law', count: 20_000, seed });
  const avatars = Array.from({ length: count }, (_, i) => ({ id: `a${i}`, x: toSteps(x[i]), y: toSteps(y[i]) }));
  const sizes = globalNeighbors(avatars, 3).map((set) => set.length);
  expect(sizes.filter((size) => size >= 30).length / count).toBeGreaterThanOrEqual(0.96);
});
