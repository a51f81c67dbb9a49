import { atLeast, type Points } from './points.ts';

/** The point at infinity. A triangle with this corner lies beyond each hull edge, so that every edge has two sides. */
export const GHOST = -1;

// Neither takes a branch, which the processor could not foresee.
export function nextEdge(edge: number): number {
  return edge + 1 - 3 * +(edge % 3 === 2);
}

export function previousEdge(edge: number): number {
  return edge - 1 + 3 * +(edge % 3 === 0);
}

/** Clockwise triangles over slots, as half-edges: each three in a row are a triangle. It can be edited in place. */
export class Mesh {
  /** x and y of each slot as the triangles have it. NaN for an empty slot. */
  coords: Float64Array = new Float64Array(0);
  /** Where each half-edge starts. A spare triangle has three ghosts. */
  corners: Int32Array = new Int32Array(0);
  opposite: Int32Array = new Int32Array(0);
  /** A half-edge that starts at each slot, at `slot + 1` so that the ghost has one too. */
  edgeFrom: Int32Array = new Int32Array(0);
  edgeCount = 0;
  /** Whether the triangles have been put in the order of their slots. */
  sorted = false;
  readonly #spare: number[] = [];

  /** How many slots there is room for. */
  get capacity(): number {
    return this.coords.length >> 1;
  }

  /** Takes over a triangulation of the points in `slotOf`, whose hull edges have no opposite. */
  adopt({ x, y, size }: Points, slotOf: Int32Array, triangles: Uint32Array, halfedges: Int32Array): void {
    if (size > this.capacity) this.coords = new Float64Array(2 * (size + (size >> 3) + 16));
    this.corners = atLeast(this.corners, 6 * this.capacity);
    this.opposite = atLeast(this.opposite, 6 * this.capacity);
    this.edgeFrom = atLeast(this.edgeFrom, this.capacity + 1);
    const { coords, corners, opposite, edgeFrom } = this;
    coords.fill(Number.NaN, 2 * size);
    for (let slot = 0; slot < size; slot++) {
      coords[2 * slot] = x[slot];
      coords[2 * slot + 1] = y[slot];
    }
    const hullEdges: number[] = [];
    for (let edge = 0; edge < triangles.length; edge++) {
      corners[edge] = slotOf[triangles[edge]];
      edgeFrom[corners[edge] + 1] = edge;
      opposite[edge] = halfedges[edge];
      if (halfedges[edge] < 0) hullEdges.push(edge);
    }
    this.edgeCount = triangles.length;
    this.#spare.length = 0;
    this.sorted = false;
    this.#closeHull(hullEdges);
  }

  /** A counting sort by one corner, so that a pass over the slots finds its triangles in the processor's cache. */
  sort(): void {
    const { corners, opposite, edgeFrom, edgeCount, capacity } = this;
    const starts = new Int32Array(capacity + 2);
    for (let first = 0; first < edgeCount; first += 3) starts[corners[first] + 2] += 3;
    for (let key = 1; key < starts.length; key++) starts[key] += starts[key - 1];
    const newEdges = new Int32Array(edgeCount);
    for (let first = 0; first < edgeCount; first += 3)
      for (let edge = first; edge < first + 3; edge++) newEdges[edge] = starts[corners[first] + 1]++;
    const old = corners.slice(0, edgeCount);
    for (let edge = 0; edge < edgeCount; edge++) corners[newEdges[edge]] = old[edge];
    old.set(opposite.subarray(0, edgeCount));
    for (let edge = 0; edge < edgeCount; edge++) opposite[newEdges[edge]] = newEdges[old[edge]];
    for (let key = 0; key <= capacity; key++) edgeFrom[key] = newEdges[edgeFrom[key]];
    for (const [i, first] of this.#spare.entries()) this.#spare[i] = newEdges[first];
    this.sorted = true;
  }

  /** Returns its first half-edge, the one from `a` to `b`. */
  add(a: number, b: number, c: number): number {
    const first = this.#spare.pop() ?? this.edgeCount;
    if (first === this.edgeCount) this.edgeCount += 3;
    this.setCorner(first, a);
    this.setCorner(first + 1, b);
    this.setCorner(first + 2, c);
    return first;
  }

  setCorner(edge: number, slot: number): void {
    this.corners[edge] = slot;
    this.edgeFrom[slot + 1] = edge;
  }

  /** Frees the triangle that `edge` belongs to. */
  discard(edge: number): void {
    const first = edge - (edge % 3);
    this.corners[first] = this.corners[first + 1] = this.corners[first + 2] = GHOST;
    this.#spare.push(first);
  }

  link(edge: number, opposite: number): void {
    this.opposite[edge] = opposite;
    this.opposite[opposite] = edge;
  }

  /** Swaps an edge for the other diagonal. The four sides are then `edge`, its old opposite, and the next of each. */
  flip(edge: number): void {
    const { corners, opposite } = this;
    const twin = opposite[edge];
    const before = previousEdge(edge);
    const twinBefore = previousEdge(twin);
    this.setCorner(nextEdge(twin), corners[edge]);
    this.setCorner(nextEdge(edge), corners[twin]);
    this.setCorner(edge, corners[twinBefore]);
    this.setCorner(twin, corners[before]);
    this.link(edge, opposite[twinBefore]);
    this.link(twin, opposite[before]);
    this.link(before, twinBefore);
  }

  /** The slots on the convex hull, clockwise. */
  hull(): Int32Array {
    const slots: number[] = [];
    let edge = this.edgeFrom[GHOST + 1];
    do {
      slots.push(this.corners[nextEdge(edge)]);
      edge = nextEdge(this.opposite[edge]);
    } while (edge !== this.edgeFrom[GHOST + 1]);
    return Int32Array.from(slots);
  }

  /** Three slots for each real triangle. */
  triangles(): Int32Array {
    const { corners, edgeCount } = this;
    const real = new Int32Array(edgeCount);
    let count = 0;
    for (let first = 0; first < edgeCount; first += 3) {
      if ((corners[first] | corners[first + 1] | corners[first + 2]) === GHOST) continue;
      for (let corner = 0; corner < 3; corner++) real[count++] = corners[first + corner];
    }
    return real.subarray(0, count);
  }

  #closeHull(hullEdges: number[]): void {
    const { corners, edgeFrom } = this;
    const ghosts = hullEdges.map((edge) => {
      const first = this.add(corners[nextEdge(edge)], corners[edge], GHOST);
      this.link(first, edge);
      return first;
    });
    for (const first of ghosts) edgeFrom[corners[first] + 1] = first;
    for (const first of ghosts) this.link(first + 1, edgeFrom[corners[first + 1] + 1] + 2);
  }
}
