import Delaunator from 'delaunator';
import { nextEdge, previousEdge } from './mesh.ts';
import { inCircle, side } from './predicates.ts';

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

const pendingEdges: number[] = [];

/** Whether the edge from `a` to `b`, between the apexes `near` and `far`, must give way to the other diagonal. */
function mustFlip(coords: Float64Array, near: number, a: number, b: number, far: number): boolean {
  const sign = inCircle(coords, near, a, b, far);
  return sign === 0 ? touchesLeftmost(coords, near, a, b, far) : sign > 0;
}

/** On one circle, the diagonal avoids the leftmost point, whatever else was triangulated and in what order. */
function touchesLeftmost(xy: Float64Array, near: number, a: number, b: number, far: number): boolean {
  const isLeftOf = (p: number, q: number): boolean => (xy[2 * p] - xy[2 * q] || xy[2 * p + 1] - xy[2 * q + 1]) < 0;
  const leftmost = [near, a, b, far].reduce((p, q) => (isLeftOf(p, q) ? p : q));
  return leftmost === a || leftmost === b;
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
      const before = previousEdge(edge);
      const twin = halfedges[edge];
      const twinBefore = previousEdge(twin);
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
    const first = this.locate(point);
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
  private locate(point: number): number {
    const { _triangles: triangles, _halfedges: halfedges, coords } = this;
    let first = this.trianglesLen - 3;
    for (let corner = 0; corner < 3; corner++) {
      const beyond = halfedges[first + corner];
      if (beyond >= 0 && side(coords, triangles[first + corner], triangles[nextEdge(first + corner)], point) < 0) {
        first = beyond - (beyond % 3);
        corner = -1;
      }
    }
    return first;
  }
}
