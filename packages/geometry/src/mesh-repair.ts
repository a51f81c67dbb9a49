import { GHOST, type Mesh, nextEdge, previousEdge } from './mesh.ts';
import { MeshSlide } from './mesh-slide.ts';
import { atLeast, type Points } from './points.ts';
import { inCircle, side } from './predicates.ts';

/** Taking a point out and putting it back costs about twice its share of a fresh triangulation. */
const MAX_CHANGED_SHARE = 0.4;

/** Sliding tests every edge once, which costs about as much as taking this share of the points out and putting them back. */
const MIN_SLIDING_SHARE = 1 / 16;

/** With so few changed, at least a triangle's worth of points always stays. */
const MIN_POINTS = 16;

/** Filling a hole is quadratic in its corners. */
const MAX_HOLE = 48;

/** Triangles that walks may cross, for each point of the mesh, before a fresh triangulation is cheaper. */
const WALK_BUDGET = 8;

const JUMP_SAMPLES = 48;

/** A crowd that defeats one repair after another is tried again this many runs later at most. */
const MAX_REST = 16;

/**
 * Brings a Delaunay mesh up to points that changed, by taking each out and putting it in again, unless it can slide.
 * It gives up when that would not pay, and at any exact tie, so that a fresh triangulation alone decides those.
 */
export class MeshRepair {
  readonly #mesh: Mesh;
  readonly #slide: MeshSlide;
  /** The corners of a hole, and the half-edge beyond each of its sides. */
  readonly #ring = new Int32Array(MAX_HOLE);
  readonly #beyond = new Int32Array(MAX_HOLE);
  readonly #suspects: number[] = [];
  #changed: Int32Array = new Int32Array(0);
  /** A half-edge near the last edit. */
  #near = 0;
  #stepsLeft = 0;
  #givenUp = false;
  /** Runs in a row that gave up, and those that are now left out for that. */
  #failures = 0;
  #restsLeft = 0;

  constructor(mesh: Mesh) {
    this.#mesh = mesh;
    this.#slide = new MeshSlide(mesh);
  }

  /** `oldSize` is that of the points that the mesh was made for. After `false`, the mesh is of no use. */
  run(points: Points, oldSize: number): boolean {
    const { x, y, size } = points;
    const { coords, capacity, edgeFrom } = this.#mesh;
    if (size < oldSize || size > capacity) return false;
    this.#changed = atLeast(this.#changed, size + 1);
    const changed = this.#changed;
    let [count, present] = [0, 0];
    for (let slot = 0; slot < size; slot++) {
      const wasEmpty = Number.isNaN(coords[2 * slot]);
      present += +!wasEmpty;
      changed[count] = slot;
      if (wasEmpty) count += +!Number.isNaN(x[slot]);
      else count += +(x[slot] !== coords[2 * slot]) | +(y[slot] !== coords[2 * slot + 1]);
    }
    if (present < MIN_POINTS || this.#restsLeft-- > 0) return false;

    if (count > MIN_SLIDING_SHARE * present)
      count = this.#slide.run(points, changed, count, MAX_CHANGED_SHARE * present);
    this.#givenUp = count < 0;
    this.#stepsLeft = WALK_BUDGET * present;
    this.#near = edgeFrom[GHOST + 1];
    for (let i = 0; i < count && !this.#givenUp; i++) {
      const slot = changed[i];
      if (Number.isNaN(coords[2 * slot])) this.#jumpTowards(x[slot], y[slot], oldSize);
      else this.#remove(slot);
      coords[2 * slot] = x[slot];
      coords[2 * slot + 1] = y[slot];
      if (!Number.isNaN(x[slot]) && !this.#givenUp) this.#insert(slot);
    }
    this.#failures = this.#givenUp ? this.#failures + 1 : 0;
    this.#restsLeft = Math.min(2 * (this.#failures - 1), MAX_REST);
    return !this.#givenUp;
  }

  /** Builds the mesh of `slots` point by point. After `false` they are on one line or tie exactly, and it is of no use. */
  build(points: Points, slots: Int32Array): boolean {
    const mesh = this.#mesh;
    const [a, b] = slots;
    const c = slots.subarray(2).find((slot) => side(mesh.coords, a, b, slot) !== 0);
    if (c === undefined) return false;
    const corners = side(mesh.coords, a, b, c) > 0 ? Int32Array.of(a, b, c) : Int32Array.of(b, a, c);
    mesh.adopt(points, corners, Uint32Array.of(0, 1, 2), Int32Array.of(-1, -1, -1));
    [this.#givenUp, this.#stepsLeft, this.#near] = [false, Infinity, 0];
    for (const slot of slots.subarray(2)) if (slot !== c && !this.#givenUp) this.#insert(slot);
    return !this.#givenUp;
  }

  /** A new point is seldom near the last edit, so its walk starts from the nearest of a few others. */
  #jumpTowards(x: number, y: number, size: number): void {
    const { coords, corners, edgeFrom } = this.#mesh;
    const distanceTo = (slot: number): number => (coords[2 * slot] - x) ** 2 + (coords[2 * slot + 1] - y) ** 2;
    let least = corners[this.#near] === GHOST ? Infinity : distanceTo(corners[this.#near]);
    for (let slot = 0, stride = Math.ceil(size / JUMP_SAMPLES); slot < size; slot += stride) {
      const distance = distanceTo(slot);
      if (distance < least) [least, this.#near] = [distance, edgeFrom[slot + 1]];
    }
  }

  #remove(slot: number): void {
    const mesh = this.#mesh;
    const { corners, opposite } = mesh;
    const first = mesh.edgeFrom[slot + 1];
    let count = 0;
    for (let spoke = first; count === 0 || spoke !== first; spoke = opposite[previousEdge(spoke)]) {
      if (count === MAX_HOLE) {
        this.#givenUp = true;
        return;
      }
      this.#ring[count] = corners[nextEdge(spoke)];
      this.#beyond[count++] = opposite[nextEdge(spoke)];
      mesh.discard(spoke);
    }
    this.#near = this.#fill(0, count - 1);
    mesh.link(this.#near, this.#beyond[count - 1]);
  }

  /** Triangulates the hole's corners `from` to `to`, and returns the half-edge that runs from the last to the first. */
  #fill(from: number, to: number): number {
    if (to === from + 1) return this.#beyond[from];
    const mesh = this.#mesh;
    const apex = to === from + 2 ? from + 1 : this.#chooseApex(from, to);
    const first = mesh.add(this.#ring[to], this.#ring[from], this.#ring[apex]);
    mesh.link(first + 1, this.#fill(from, apex));
    mesh.link(first + 2, this.#fill(apex, to));
    return first;
  }

  /** The corner whose circle with the two ends holds none of the others. */
  #chooseApex(from: number, to: number): number {
    const ring = this.#ring;
    const a = ring[to];
    const b = ring[from];
    let best = -1;
    let ghost = from + 1;
    for (let at = from + 1; at < to; at++) {
      if (ring[at] === GHOST) ghost = at;
      else if ((a | b) !== GHOST && !this.#isInside(a, b, ring[at])) continue;
      else if (best < 0 || this.#encloses(a, b, ring[best], ring[at])) best = at;
    }
    return best < 0 ? ghost : best;
  }

  #insert(slot: number): void {
    const mesh = this.#mesh;
    const { corners, opposite } = mesh;
    const first = this.#locate(slot);
    if (this.#givenUp) return;
    const second = mesh.add(corners[first + 1], corners[first + 2], slot);
    const third = mesh.add(corners[first + 2], corners[first], slot);
    mesh.setCorner(first + 2, slot);
    mesh.link(second, opposite[first + 1]);
    mesh.link(third, opposite[first + 2]);
    mesh.link(first + 1, second + 2);
    mesh.link(second + 1, third + 2);
    mesh.link(third + 1, first + 2);
    this.#near = first;
    this.#suspects.push(first, second, third);
    this.#flipAround(slot);
  }

  /** Flips each suspect edge, which faces `slot`, if the triangle behind it has the slot in its circle. */
  #flipAround(slot: number): void {
    const mesh = this.#mesh;
    const { corners, opposite } = mesh;
    const suspects = this.#suspects;
    while (suspects.length > 0) {
      const edge = suspects.pop() as number;
      const twin = opposite[edge];
      if (!this.#encloses(corners[twin], corners[edge], corners[previousEdge(twin)], slot)) continue;
      mesh.flip(edge);
      suspects.push(edge, nextEdge(twin));
    }
  }

  /** Walks to the triangle that holds the slot, a ghost's if it is beyond the hull, and returns its first edge. */
  #locate(slot: number): number {
    const { corners, opposite } = this.#mesh;
    let edge = this.#near;
    if ((corners[edge] | corners[nextEdge(edge)] | corners[previousEdge(edge)]) === GHOST) {
      while (corners[previousEdge(edge)] !== GHOST) edge = nextEdge(edge);
      edge = opposite[edge];
    }
    if (!this.#isInside(corners[edge], corners[nextEdge(edge)], slot)) edge = opposite[edge];
    // The slot is on the inner side of `edge`, so only the other two can lead on.
    for (;;) {
      const after = nextEdge(edge);
      const before = previousEdge(edge);
      if (--this.#stepsLeft < 0) this.#givenUp = true;
      if (corners[before] === GHOST || this.#givenUp) break;
      if (!this.#isInside(corners[after], corners[before], slot)) edge = opposite[after];
      else if (!this.#isInside(corners[before], corners[edge], slot)) edge = opposite[before];
      else break;
    }
    return edge - (edge % 3);
  }

  /** Whether a triangle's circle holds `p`. For a ghost's triangle, that is the half-plane beyond the hull edge. */
  #encloses(a: number, b: number, c: number, p: number): boolean {
    if ((a | b | c) !== GHOST) return this.#decide(inCircle(this.#mesh.coords, a, b, c, p));
    return this.#isInside(c === GHOST ? a : a === GHOST ? b : c, c === GHOST ? b : a === GHOST ? c : a, p);
  }

  #isInside(a: number, b: number, p: number): boolean {
    return this.#decide(side(this.#mesh.coords, a, b, p));
  }

  #decide(sign: number): boolean {
    if (sign === 0) this.#givenUp = true;
    return sign > 0;
  }
}
