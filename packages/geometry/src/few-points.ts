import type { Points } from './points.ts';
import { inCircle, side } from './predicates.ts';

/** Up to so many points, trying every circle is faster than a mesh, and keeps no memory. */
export const FEW_POINTS = 8;

const coords = new Float64Array(2 * FEW_POINTS);

/**
 * Triangulates the first `count` of `slots`. It sets bit `j` of `edges[i]` for each edge between their places `i` and
 * `j`. With `closed`, the plane is the image of a sphere. Returns false for points that only a mesh can decide: three
 * on a line, or four on a circle.
 */
export function connectFew(
  plane: Points,
  slots: ArrayLike<number>,
  count: number,
  closed: boolean,
  edges: Uint8Array,
): boolean {
  for (let i = 0; i < count; i++) {
    coords[2 * i] = plane.x[slots[i]];
    coords[2 * i + 1] = plane.y[slots[i]];
    edges[i] = count === 2 ? 2 >> i : 0;
  }
  for (let a = 0; a < count; a++) {
    for (let b = a + 1; b < count; b++) {
      for (let c = b + 1; c < count; c++) {
        const sides = sidesOfCircle(a, b, c, count);
        if (sides & ON) return false;
        if (sides & INSIDE && (sides & OUTSIDE || !closed)) continue;
        edges[a] |= (1 << b) | (1 << c);
        edges[b] |= (1 << a) | (1 << c);
        edges[c] |= (1 << a) | (1 << b);
      }
    }
  }
  return true;
}

const [OUTSIDE, ON, INSIDE] = [1, 2, 4];

/** Where the other points lie, as bits. It stops once the circle has some on both sides. */
function sidesOfCircle(a: number, b: number, c: number, count: number): number {
  const sense = side(coords, a, b, c);
  let sides = sense === 0 ? ON : 0;
  for (let p = 0; p < count && sides !== (OUTSIDE | INSIDE); p++)
    if (p !== a && p !== b && p !== c) sides |= 1 << (1 + sense * inCircle(coords, a, b, c, p));
  return sides;
}
