import { offsetPoints, type Placed } from '@kiwano/geometry';

// The neighbor relation from its definition, in whole numbers. It shares only the offset with the product.

type Exact = [x: bigint, y: bigint];

const cross = (a: Exact, b: Exact, c: Exact) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
const dot = (a: Exact, b: Exact, c: Exact) => (a[0] - c[0]) * (b[0] - c[0]) + (a[1] - c[1]) * (b[1] - c[1]);

/** Whether some circle through both ends holds no other point. Such circles are ordered by a cotangent. */
function isDelaunayEdge(points: Exact[], a: Exact, b: Exact) {
  let left: Exact | undefined;
  let right: Exact | undefined;
  for (const c of points) {
    if (c === a || c === b) continue;
    const [cosine, sine] = [dot(a, b, c), cross(a, b, c)];
    if (sine === 0n && cosine < 0n) return false;
    if (sine > 0n && (!left || cosine * left[1] < left[0] * sine)) left = [cosine, sine];
    if (sine < 0n && (!right || cosine * right[1] < right[0] * -sine)) right = [cosine, -sine];
    if (left && right && left[0] * right[1] + right[0] * left[1] < 0n) return false;
  }
  return true;
}

export function bruteForceNeighbors(avatars: Placed[], k: number) {
  const { x, y } = offsetPoints(avatars);
  const points = avatars.map((_, i): Exact => [BigInt(x[i] * 2 ** 19), BigInt(y[i] * 2 ** 19)]);
  const length = (a: number, b: number) => dot(points[b], points[b], points[a]);
  // The order changes no answer, but the nearest soonest rule an edge out.
  const nearestFirst = points.map((_, a) => {
    const gaps = points.map((_, b) => Math.hypot(x[a] - x[b], y[a] - y[b]));
    return [...points.keys()].sort((b, c) => gaps[b] - gaps[c]).map((b) => points[b]);
  });
  return neighborsOfStars(points.length, (a, b) => isDelaunayEdge(nearestFirst[a], points[a], points[b]), length, k);
}

/** The 16-edge rule, and then `k` links. */
export function neighborsOfStars(
  count: number,
  isEdge: (a: number, b: number) => boolean,
  length: (a: number, b: number) => bigint,
  k: number,
) {
  const stars = Array.from({ length: count }, (): number[] => []);
  for (let a = 0; a < count; a++) {
    for (let b = 0; b < a; b++) {
      if (!isEdge(a, b)) continue;
      stars[a].push(b);
      stars[b].push(a);
    }
  }
  const rank = (a: number, b: number) => stars[a].filter((c) => length(a, c) < length(a, b)).length;
  const links = stars.map((star, a) =>
    star.filter((b) => Math.max(rank(a, b), rank(b, a)) < 16 || Math.min(rank(a, b), rank(b, a)) === 0),
  );
  return stars.map((_, a) => {
    let reached = new Set([a]);
    for (let hop = 0; hop < k; hop++) reached = new Set([...reached].flatMap((b) => [b, ...links[b]]));
    reached.delete(a);
    return [...reached];
  });
}
