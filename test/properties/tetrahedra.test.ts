import { Tetrahedra } from '@kiwano/geometry';
import fc from 'fast-check';
import { expect, test } from 'vitest';

const det = (rows) =>
  rows.length === 1
    ? rows[0][0]
    : rows[0].reduce(
        (sum, value, at) =>
          sum + BigInt(1 - 2 * (at % 2)) * value * det(rows.slice(1).map((row) => row.toSpliced(at, 1))),
        0n,
      );
const from = (origin, points) =>
  points.map((point) => point.map((value, axis) => BigInt(value) - BigInt(origin[axis])));

/** In whole numbers of any size, so that it shares nothing with the product's predicates. */
const volume = ([origin, ...others]) => det(from(origin, others));
const isInside = (cell, point) =>
  det(from(point, cell).map((row) => [...row, row.reduce((sum, value) => sum + value * value, 0n)])) * volume(cell) <
  0n;

const range = (most) => fc.integer({ min: -most, max: most });
const SHELL = Array.from({ length: 19 ** 3 }, (_, i) =>
  [i % 19, Math.floor(i / 19) % 19, Math.floor(i / 361)].map((v) => v - 9),
).filter(([x, y, z]) => x * x + y * y + z * z === 81);
const SHAPES = {
  anywhere: fc.tuple(range(1e6), range(1e6), range(1e6)),
  'in one plane': fc.tuple(range(1000), range(1000), fc.constant(7)),
  'in three layers': fc.tuple(range(1000), range(1000), fc.constantFrom(0, 50, 400)),
  'on a small grid': fc.tuple(range(2), range(2), range(1)),
  'on one sphere': fc.constantFrom(...SHELL),
  'on one line': range(30).map((t) => [t, 2 * t, -t]),
};

test.each(Object.keys(SHAPES))('points %s: every sphere is empty, and the tetrahedra fill the space once', (shape) => {
  const check = (points) => {
    const mesh = new Tetrahedra(Float64Array.from(points.flat()));
    const reach = 2 ** 20 * Math.max(1, ...points.flat().map(Math.abs));
    const corners = [
      [1, 1, 1],
      [1, -1, -1],
      [-1, 1, -1],
      [-1, -1, 1],
    ].map((signs) => signs.map((sign) => sign * reach));
    const cells = Array.from(mesh.cells(), (cell) => cell.map((index) => [...points, ...corners][index]));
    expect(cells.filter((cell) => volume(cell) * volume(corners) <= 0n)).toEqual([]);
    expect(cells.reduce((sum, cell) => sum + volume(cell), 0n)).toBe(volume(corners));
    expect(cells.filter((cell) => points.some((point) => isInside(cell, point)))).toEqual([]);
    if (points.length > 1) expect(points.filter((_, index) => mesh.neighborsOf(index).length === 0)).toEqual([]);
  };
  fc.assert(fc.property(fc.array(SHAPES[shape], { maxLength: 30, size: 'max' }), check), { seed: 9, numRuns: 12 });
});

test('the checker finds a point in a sphere', () => {
  const cell = [
    [9, 0, 0],
    [-9, 0, 0],
    [0, 9, 0],
    [0, 0, 9],
  ];
  for (const order of [cell, [cell[1], cell[0], cell[2], cell[3]]])
    expect([8, 9, 10].map((y) => isInside(order, [0, -y, 0]))).toEqual([true, false, false]);
});

test('a query finds the neighbors that the point would have', () => {
  const [query, ...points] = fc.sample(fc.noBias(SHAPES.anywhere), { seed: 9, numRuns: 200 });
  const joined = new Tetrahedra(Float64Array.from([...points, query].flat())).neighborsOf(199);
  expect(new Set(new Tetrahedra(Float64Array.from(points.flat())).neighborsAt(...query))).toEqual(new Set(joined));
});
