import { incircle } from 'robust-predicates';
import { expect, test } from 'vitest';
import { DelaunayGraph } from './delaunay-graph.ts';
import { offsetPoints } from './global-neighbors.ts';
import { walkToNearest } from './nearest.ts';

const pointsOf = (pairs) => ({
  x: Float64Array.from(pairs, ([x]) => x),
  y: Float64Array.from(pairs, ([, y]) => y),
  size: pairs.length,
});

function graphOf(points) {
  const graph = new DelaunayGraph();
  graph.update(points);
  return graph;
}

const star = ({ adjacent, start }, slot) => [...adjacent.subarray(start[slot], start[slot + 1])].sort((a, b) => a - b);

test('empty slots take no part', () => {
  const graph = graphOf(
    pointsOf([
      [0, 0],
      [NaN, NaN],
      [4, 0],
      [0, 3],
    ]),
  );
  expect([0, 1, 2, 3].map((slot) => star(graph, slot))).toEqual([[2, 3], [], [0, 3], [0, 2]]);
});

test('points on one line form a chain', () => {
  const graph = graphOf(
    pointsOf([
      [0, 2],
      [0, 0],
      [0, 1],
    ]),
  );
  expect([0, 1, 2].map((slot) => star(graph, slot))).toEqual([[2], [2], [0, 1]]);
});

test('twins share their edges and are joined', () => {
  const graph = graphOf(
    pointsOf([
      [0, 0],
      [0, 0],
      [9, 1],
      [9, 1],
      [4, 8],
      [30, 30],
    ]),
  );
  expect(star(graph, 0)).toEqual([1, 2, 3, 4]);
  expect(star(graph, 1)).toEqual([0, 2, 3, 4]);
  expect(star(graph, 2)).toEqual([0, 1, 3, 4, 5]);
  expect(star(graph, 3)).toEqual([0, 1, 2, 4, 5]);
});

test('a part of an exact grid agrees with the whole on every inner star', () => {
  const grid = (side) =>
    Array.from({ length: 144 }, (_, i) => (i % 12 < side ? [i % 12, Math.floor(i / 12)] : [NaN, NaN]));
  const [whole, part] = [graphOf(pointsOf(grid(12))), graphOf(pointsOf(grid(7)))];
  for (let slot = 0; slot < 144; slot++) if (slot % 12 < 6) expect(star(part, slot)).toEqual(star(whole, slot));
});

test.each([
  ['a spot among far bystanders', (i) => (i % 50 ? [5e9, 5e9] : [i * 1e7, (i * i * 7919) % 1e10])],
  ['two spots a world apart', (i) => (i % 2 ? [-1e10, 1e10] : [1e10, -1e10])],
  ['a queue across the world', (i) => [i * 2e7, i * 1e7]],
])('every point of %s is in the mesh, and every circle is empty', (_, place) => {
  const points = offsetPoints(Array.from({ length: 400 }, (_, i) => ({ id: `a${i}`, x: place(i)[0], y: place(i)[1] })));
  const triangles = graphOf(points).triangles();
  const { x, y } = points;
  expect(new Set(triangles).size).toBe(400);
  for (let first = 0; first < triangles.length; first += 3) {
    const [a, b, c] = triangles.subarray(first, first + 3);
    expect(x.findIndex((px, p) => incircle(x[a], y[a], x[b], y[b], x[c], y[c], px, y[p]) < 0)).toBe(-1);
  }
});

test('the greedy walk ends at the nearest point', () => {
  const points = pointsOf(Array.from({ length: 200 }, (_, i) => [(i * 7919) % 1009, (i * i * 31) % 997]));
  const graph = graphOf(points);
  for (let slot = 0; slot < 200; slot++) {
    expect(
      walkToNearest(
        graph,
        (other) => Math.hypot(points.x[other] - points.x[slot] - 0.1, points.y[other] - points.y[slot]),
        graph.anySlot,
      ),
    ).toBe(slot);
  }
});
