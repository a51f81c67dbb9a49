import { inCircle } from './predicates.ts';

/** Shares no factor with any count of points, so stepping by it visits each once, in a well mixed order. */
const STRIDE = 2_654_435_761;

/**
 * Triangulates a clockwise convex polygon so that each triangle's circle holds all its corners. On the sphere, those
 * are the triangles around the projection's pole. This is Chew's method: it takes the corners out in a mixed order,
 * and puts them back one by one with flips. It returns three slots a triangle, counterclockwise.
 */
export function farSideTriangles(coords: Float64Array, hull: Int32Array): number[] {
  const count = hull.length;
  const before = Int32Array.from(hull, (_, corner) => (corner + count - 1) % count);
  const after = Int32Array.from(hull, (_, corner) => (corner + 1) % count);
  const order = Array.from(hull, (_, rank) => (rank * STRIDE) % count);
  for (const corner of order.slice(3).reverse()) {
    after[before[corner]] = after[corner];
    before[after[corner]] = before[corner];
  }

  /** For each clockwise edge of a triangle, the corner that faces it. */
  const apexes = new Map<number, number>();
  const add = (a: number, b: number, c: number): void =>
    void apexes
      .set(a * count + b, c)
      .set(b * count + c, a)
      .set(c * count + a, b);
  add(order[0], after[order[0]], before[order[0]]);
  for (const corner of order.slice(3)) {
    for (const pending = [after[corner], before[corner]]; pending.length > 0; ) {
      const [from, to] = pending.splice(-2);
      const apex = apexes.get(to * count + from);
      if (apex === undefined || inCircle(coords, hull[corner], hull[from], hull[to], hull[apex]) >= 0)
        add(corner, from, to);
      else {
        for (const edge of [to * count + from, from * count + apex, apex * count + to]) apexes.delete(edge);
        pending.push(from, apex, apex, to);
      }
    }
  }

  const triangles: number[] = [];
  for (const [edge, c] of apexes) {
    const [a, b] = [Math.floor(edge / count), edge % count];
    if (a < b && a < c) triangles.push(hull[a], hull[c], hull[b]);
  }
  return triangles;
}
