import { DelaunayGraph, offsetPoints } from '@kiwano/geometry';
import { seededRandom } from '@kiwano/loadgen/models';
import { expect, test } from 'vitest';
import { LAYOUT_NAMES, layOut } from '../support/layouts.ts';

const ROUNDS = 60;

function shapeOf({ size, start, linkEnd, adjacent, hull }) {
  const sorted = (from, to) => adjacent.slice(from, to).sort().join();
  const first = hull.indexOf(Math.min(...hull));
  return {
    stars: Array.from(
      { length: size },
      (_, v) => `${sorted(start[v], linkEnd[v])}|${sorted(linkEnd[v], start[v + 1])}`,
    ),
    hull: [...hull.subarray(first), ...hull.subarray(0, first)],
  };
}

/** Returns how many rounds needed a fresh triangulation. */
function churn(layout, count, seed, place) {
  const random = seededRandom(seed);
  const avatars = layOut(layout, count, random);
  const spots = avatars.map(({ x, y }) => ({ x, y }));
  const graph = new DelaunayGraph();
  for (let round = 0; round < ROUNDS; round++) {
    for (const avatar of avatars) {
      const roll = random();
      if (roll < 0.01) avatar.x = Number.NaN;
      else if (roll < 0.04) Object.assign(avatar, spots[Math.floor(random() * count)]);
      else if (roll < 0.15) avatar[random() < 0.5 ? 'x' : 'y'] += Math.round((random() - 0.5) * 6) * 100;
    }
    const points = place(avatars);
    const fresh = new DelaunayGraph();
    graph.update(points);
    fresh.update(points);
    expect(shapeOf(graph), `round ${round}`).toEqual(shapeOf(fresh));
  }
  return graph.rebuilds;
}

test.each(LAYOUT_NAMES)('a repaired triangulation of %s equals a fresh one', (layout) => {
  const rebuilds = churn(layout, 25, 1, offsetPoints) + churn(layout, 150, 2, offsetPoints);
  expect(rebuilds, 'most rounds are repairs').toBeLessThan(ROUNDS);
});

test.each(['uniform', 'hotspots', 'far grid'])('%s needs no fresh triangulation while everybody walks', (layout) => {
  const random = seededRandom(4);
  const avatars = layOut(layout, 300, random);
  const stride = layout === 'far grid' ? 6 : 80;
  const graph = new DelaunayGraph();
  for (let round = 0; round < 20; round++) {
    for (const avatar of avatars) for (const axis of 'xy') avatar[axis] += Math.round((random() - 0.5) * stride);
    const [points, fresh] = [offsetPoints(avatars), new DelaunayGraph()];
    graph.update(points);
    fresh.update(points);
    expect(shapeOf(graph), `round ${round}`).toEqual(shapeOf(fresh));
  }
  expect(graph.rebuilds).toBe(1);
});

test.each(['grid', 'queue', 'stage'])('exact ties in %s are settled as in a fresh triangulation', (layout) => {
  const bare = (avatars) => ({
    x: Float64Array.from(avatars, ({ x }) => x),
    y: Float64Array.from(avatars, ({ y }) => y),
    size: avatars.length,
  });
  expect(churn(layout, 40, 3, bare)).toBeGreaterThan(1);
});
