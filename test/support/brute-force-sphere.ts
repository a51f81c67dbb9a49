import { offsetPoints, type Placed, shapeOf } from '@kiwano/geometry';
import { neighborsOfStars } from './brute-force.ts';

// The convex hull in space, in whole numbers of 60 digits. It shares only the offset with the product, and projects nothing.

type Vector = bigint[];

const ONE = 1n << 200n;
const times = (a: bigint, b: bigint) => (a * b) >> 200n;

/** The sum of `first`, and of each term that `next` makes of the one before. */
function series(first: bigint, next: (term: bigint, rank: bigint) => bigint) {
  let sum = 0n;
  for (let [term, rank] = [first, 1n]; term !== 0n; term = next(term, rank++)) sum += term;
  return sum;
}

const PI = series(2n * ONE, (term, rank) => (term * rank) / (2n * rank + 1n));
const sine = (angle: bigint) =>
  series(angle, (term, n) => -times(times(term, angle), angle) / (2n * n * (2n * n + 1n)));
const cosine = (angle: bigint) => sine(PI / 2n - angle);
const radians = (steps: number) => (BigInt(Math.round(steps * 2 ** 40)) * PI) / (1_800_000_000n << 40n);

const minus = (a: Vector, b: Vector) => a.map((value, axis) => value - b[axis]);
const dot = (a: Vector, b: Vector) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Vector, b: Vector) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

/** Whether some plane through both ends has all other points on one side: the planes through them span under half a turn. */
function isHullEdge(points: Vector[], a: Vector, b: Vector) {
  const edge = minus(b, a);
  const others = points.filter((point) => point !== a && point !== b).map((point) => minus(point, a));
  let normal: Vector | undefined;
  for (const other of others) if (!normal || dot(normal, other) > 0n) normal = cross(edge, other);
  return others.every((other) => dot(normal, other) <= 0n);
}

export function bruteForceOnSphere(avatars: Placed[], k: number) {
  const graph = shapeOf('sphere').createGraph();
  graph.follow(offsetPoints(avatars));
  const points = avatars.map((_, i) => {
    const [lng, lat] = [radians(graph.surface.x[i]), radians(graph.surface.y[i])];
    return [times(cosine(lat), cosine(lng)), times(cosine(lat), sine(lng)), sine(lat)];
  });
  const length = (a: number, b: number) => dot(minus(points[a], points[b]), minus(points[a], points[b]));
  return neighborsOfStars(points.length, (a, b) => isHullEdge(points, points[a], points[b]), length, k);
}
