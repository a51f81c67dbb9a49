import { incircle, orient2d } from 'robust-predicates';

// Both tests read points from interleaved coordinates, and have the exact sign. Plain arithmetic nearly
// always decides, by Shewchuk's bounds on its rounding error, rounded up.
const SIDE_ERROR = 3.4e-16;
const IN_CIRCLE_ERROR = 1.2e-15;

/** 1 if `p` lies on the inner side of the edge from `a` to `b` of a clockwise triangle, -1 beyond it, 0 in line. */
export function side(coords: Float64Array, a: number, b: number, p: number): number {
  const left = (coords[2 * a + 1] - coords[2 * p + 1]) * (coords[2 * b] - coords[2 * p]);
  const right = (coords[2 * a] - coords[2 * p]) * (coords[2 * b + 1] - coords[2 * p + 1]);
  if (Math.abs(left - right) > SIDE_ERROR * Math.abs(left + right)) return 2 * +(left > right) - 1;
  return exactSide(coords, 2 * a, 2 * b, 2 * p);
}

/** 1 if `p` lies inside the circle through a clockwise triangle, -1 outside it, 0 on it. */
export function inCircle(coords: Float64Array, a: number, b: number, c: number, p: number): number {
  const ax = coords[2 * a] - coords[2 * p];
  const ay = coords[2 * a + 1] - coords[2 * p + 1];
  const bx = coords[2 * b] - coords[2 * p];
  const by = coords[2 * b + 1] - coords[2 * p + 1];
  const cx = coords[2 * c] - coords[2 * p];
  const cy = coords[2 * c + 1] - coords[2 * p + 1];
  const a2 = ax * ax + ay * ay;
  const b2 = bx * bx + by * by;
  const c2 = cx * cx + cy * cy;
  const determinant = a2 * (bx * cy - cx * by) + b2 * (cx * ay - ax * cy) + c2 * (ax * by - bx * ay);
  // |bx·cy| + |cx·by| is at most (b2 + c2) / 2, and so on.
  if (Math.abs(determinant) > IN_CIRCLE_ERROR * (a2 * b2 + b2 * c2 + c2 * a2)) return 2 * +(determinant < 0) - 1;
  return exactInCircle(coords, 2 * a, 2 * b, 2 * c, 2 * p);
}

function exactSide(xy: Float64Array, a: number, b: number, p: number): number {
  return Math.sign(orient2d(xy[a], xy[a + 1], xy[b], xy[b + 1], xy[p], xy[p + 1])) | 0;
}

function exactInCircle(xy: Float64Array, a: number, b: number, c: number, p: number): number {
  return -Math.sign(incircle(xy[a], xy[a + 1], xy[b], xy[b + 1], xy[c], xy[c + 1], xy[p], xy[p + 1])) | 0;
}
