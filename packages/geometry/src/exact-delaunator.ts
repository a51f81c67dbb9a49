import Delaunator from 'delaunator';
import { incircle, orient2d } from 'robust-predicates';

/** The parts of delaunator that we build on. Its version is pinned for their sake. */
interface Sweep {
  coords: Float64Array;
  triangles: Uint32Array;
  halfedges: Int32Array;
  hull: Uint32Array;
  trianglesLen: number;
  _triangles: Uint32Array;
  _halfedges: Int32Array;
  _hullTri: Uint32Array;
  _hullPrev: Uint32Array;
  _hullStart: number;
  _link(a: number, b: number): void;
  _addTriangle(i0: number, i1: number, i2: number, a: number, b: number, c: number): number;
  update(): void;
}

/** Shewchuk's bound on the rounding error of the in-circle determinant, rounded up. */
const IN_CIRCLE_ERROR = 1.2e-15;

const pendingEdges: number[] = [];

export function nextEdge(edge: number): number {
  return edge % 3 === 2 ? edge - 2 : edge + 1;
}

/** Whether the edge from `a` to `b`, between the apexes `near` and `far`, must give way to the other diagonal. */
function mustFlip(coords: Float64Array, near: number, a: number, b: number, far: number): boolean {
  const nx = coords[2 * near] - coords[2 * far];
  const ny = coords[2 * near + 1] - coords[2 * far + 1];
  const ax = coords[2 * a] - coords[2 * far];
  const ay = coords[2 * a + 1] - coords[2 * far + 1];
  const bx = coords[2 * b] - coords[2 * far];
  const by = coords[2 * b + 1] - coords[2 * far + 1];
  const n2 = nx * nx + ny * ny;
  const a2 = ax * ax + ay * ay;
  const b2 = bx * bx + by * by;
  const determinant = n2 * (ax * by - bx * ay) + a2 * (bx * ny - nx * by) + b2 * (nx * ay - ax * ny);
  // |ax·by| + |bx·ay| is at most (a2 + b2) / 2, and so on.
  if (Math.abs(determinant) > IN_CIRCLE_ERROR * (n2 * a2 + a2 * b2 + b2 * n2)) return determinant < 0;
  return mustFlipExactly(coords, near, a, b, far);
}

function mustFlipExactly(c: Float64Array, near: number, a: number, b: number, far: number): boolean {
  const [n, i, j, f] = [2 * near, 2 * a, 2 * b, 2 * far];
  const determinant = incircle(c[n], c[n + 1], c[i], c[i + 1], c[j], c[j + 1], c[f], c[f + 1]);
  if (determinant !== 0) return determinant < 0;
  // On one circle, the diagonal avoids the leftmost point, whatever else was triangulated and in what order.
  const leftmost = [n, i, j, f].reduce((p, q) => ((c[p] - c[q] || c[p + 1] - c[q + 1]) < 0 ? p : q));
  return leftmost === i || leftmost === j;
}

/**
 * Delaunator with an exact in-circle test. The stock test fails where scales mix, such as a crowd on one
 * spot with a bystander far off, and shards would then disagree with each other.
 */
export class ExactDelaunator extends (Delaunator as unknown as new (coords: Float64Array) => Sweep) {
  /** Flips outwards from a new point's triangle. The sweep expects the edge before the last one tested. */
  _legalize(first: number): number {
    const { _triangles: triangles, _halfedges: halfedges, coords } = this;
    let pending = 0;
    for (let edge = first; ; ) {
      const before = edge % 3 === 0 ? edge + 2 : edge - 1;
      const twin = halfedges[edge];
      const twinBefore = twin % 3 === 0 ? twin + 2 : twin - 1;
      if (twin >= 0 && mustFlip(coords, triangles[before], triangles[edge], triangles[twin], triangles[twinBefore])) {
        triangles[edge] = triangles[twinBefore];
        triangles[twin] = triangles[before];
        if (halfedges[twinBefore] < 0) this.renameHullEdge(twinBefore, edge);
        this._link(edge, halfedges[twinBefore]);
        this._link(twin, halfedges[before]);
        this._link(before, twinBefore);
        pendingEdges[pending++] = nextEdge(twin);
      } else if (pending > 0) edge = pendingEdges[--pending];
      else return before;
    }
  }

  // Not #private: the base constructor runs the sweep before such members exist.
  private renameHullEdge(from: number, to: number): void {
    const origin = this._triangles[from];
    if (this._hullTri[origin] === from) this._hullTri[origin] = to;
  }

  /**
   * Adds a point that the sweep passed over, as it does when rounding upsets its order.
   * Returns the point that has the same coordinates instead, or else -1.
   */
  insertSkipped(point: number): number {
    const { _triangles: triangles, _halfedges: halfedges, coords } = this;
    const first = this.locate(coords[2 * point], coords[2 * point + 1]);
    const [a, b, c] = triangles.subarray(first, first + 3);
    const twin = [a, b, c].find(
      (v) => coords[2 * v] === coords[2 * point] && coords[2 * v + 1] === coords[2 * point + 1],
    );
    if (twin !== undefined) return twin;

    const [beyondBc, beyondCa] = [halfedges[first + 1], halfedges[first + 2]];
    triangles[first + 2] = point;
    const second = this._addTriangle(b, c, point, beyondBc, -1, first + 1);
    const third = this._addTriangle(c, a, point, beyondCa, first + 2, second + 1);
    for (const edge of [first, second, third]) this._legalize(edge);
    this.triangles = triangles.subarray(0, this.trianglesLen);
    this.halfedges = halfedges.subarray(0, this.trianglesLen);
    return -1;
  }

  /** Walks to the triangle that holds a point within the hull, and returns its first edge. */
  private locate(x: number, y: number): number {
    const { _triangles: triangles, _halfedges: halfedges, coords } = this;
    let first = this.trianglesLen - 3;
    for (let side = 0; side < 3; side++) {
      const [from, to] = [2 * triangles[first + side], 2 * triangles[nextEdge(first + side)]];
      const beyond = halfedges[first + side];
      if (beyond >= 0 && orient2d(coords[from], coords[from + 1], coords[to], coords[to + 1], x, y) < 0) {
        first = beyond - (beyond % 3);
        side = -1;
      }
    }
    return first;
  }
}
