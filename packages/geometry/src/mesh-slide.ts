import { GHOST, type Mesh, nextEdge, previousEdge } from './mesh.ts';
import type { Points } from './points.ts';
import { inCircle, side } from './predicates.ts';

/** Flips for each half-edge of the mesh, after which a fresh triangulation is cheaper. */
const FLIP_BUDGET = 1 / 2;

const sides = new Int32Array(512);

/**
 * Moves the points of a Delaunay mesh that turn no triangle over, as nearly every short step does. The mesh is then
 * still a triangulation with the same hull, and flipping edges makes it the Delaunay one again.
 */
export class MeshSlide {
  readonly #mesh: Mesh;
  readonly #suspects: number[] = [];

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
  }

  /**
   * Leaves at the start of `changed` the slots that cannot slide, and returns their count. It returns -1, and leaves a
   * mesh of no use, if there are more than `mostLeft`, at an exact tie, or after too many flips.
   */
  run({ x, y }: Points, changed: Int32Array, count: number, mostLeft: number): number {
    let left = 0;
    for (let i = 0; i < count; i++) {
      const slot = changed[i];
      if (this.#slide(slot, x[slot], y[slot])) continue;
      changed[left++] = slot;
      if (left > mostLeft) return -1;
    }
    return left === count || this.#flipAll() ? left : -1;
  }

  #slide(slot: number, x: number, y: number): boolean {
    const { coords, corners, opposite, edgeFrom } = this.#mesh;
    const oldX = coords[2 * slot];
    const oldY = coords[2 * slot + 1];
    if (Number.isNaN(oldX + x)) return false;
    coords[2 * slot] = x;
    coords[2 * slot + 1] = y;
    const first = edgeFrom[slot + 1];
    let spoke = first;
    for (let from = corners[nextEdge(spoke)]; ; ) {
      const back = previousEdge(spoke);
      const to = corners[back];
      if ((from | to) === GHOST || side(coords, from, to, slot) <= 0) break;
      spoke = opposite[back];
      if (spoke === first) return true;
      from = to;
    }
    coords[2 * slot] = oldX;
    coords[2 * slot + 1] = oldY;
    return false;
  }

  #flipAll(): boolean {
    const { edgeCount, corners, opposite } = this.#mesh;
    const suspects = this.#suspects;
    suspects.length = 0;
    let count = 0;
    for (let first = 0; first < edgeCount; first += 3) {
      if ((corners[first] | corners[first + 1] | corners[first + 2]) === GHOST) continue;
      // Each edge is tested from one side. A branch on which side that is would be a coin toss.
      sides[count] = first;
      count += +(first < opposite[first]);
      sides[count] = first + 1;
      count += +(first < opposite[first + 1]);
      sides[count] = first + 2;
      count += +(first < opposite[first + 2]);
      if (count > sides.length - 3) count = this.#testSides(count);
    }
    this.#testSides(count);
    for (let flipsLeft = FLIP_BUDGET * edgeCount; suspects.length > 0; ) {
      const edge = suspects.pop() as number;
      const sign = this.#test(edge);
      if (sign < 0) continue;
      if (sign === 0 || --flipsLeft < 0) return false;
      const twin = opposite[edge];
      this.#mesh.flip(edge);
      suspects.push(edge, nextEdge(edge), twin, nextEdge(twin));
    }
    return true;
  }

  #testSides(count: number): 0 {
    for (let i = 0; i < count; i++) if (this.#test(sides[i]) >= 0) this.#suspects.push(sides[i]);
    return 0;
  }

  /** As `inCircle`, for the corner beyond an edge of a real triangle. */
  #test(edge: number): number {
    const { coords, corners, opposite } = this.#mesh;
    const twin = opposite[edge];
    const beyond = corners[previousEdge(twin)];
    return beyond === GHOST ? -1 : inCircle(coords, corners[edge], corners[twin], corners[previousEdge(edge)], beyond);
  }
}
