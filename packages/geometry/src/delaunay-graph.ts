import { ExactDelaunator } from './exact-delaunator.ts';
import { cutLongEdges } from './long-edges.ts';
import { GHOST, Mesh } from './mesh.ts';
import { MeshRepair } from './mesh-repair.ts';
import { atLeast, type Points, squaredDistance } from './points.ts';

/** A smaller mesh fits in the processor's cache in any order. */
const MIN_SORTED_POINTS = 128;

const NO_POINTS: Points = { x: new Float64Array(0), y: new Float64Array(0), size: 0 };

/**
 * The Delaunay triangulation of a table of points, as adjacency lists by slot. The edges of slot `v` are
 * `adjacent[start[v]]` up to `adjacent[start[v + 1]]`; those before `linkEnd[v]` are also links.
 */
export class DelaunayGraph {
  start: Int32Array = new Int32Array(1);
  linkEnd: Int32Array = new Int32Array(0);
  adjacent: Int32Array = new Int32Array(0);
  /** Slots at the last update. */
  size = 0;
  /** The slots on the convex hull, clockwise when y points up. A sphere has none. */
  hull: Int32Array = new Int32Array(0);
  /** One of the slots that are in it, unless it is empty. */
  anySlot = -1;
  /** The points as they are triangulated, and as outlines must cover them. On the plane both are the points themselves. */
  plane: Points = NO_POINTS;
  surface: Points = NO_POINTS;
  /** Pairs of slots with equal coordinates: one that is in no triangle, then the one that stands for it. */
  twins: number[] = [];
  /** Updates that could not repair the last triangulation. */
  rebuilds = 0;

  readonly #mesh = new Mesh();
  readonly #repair = new MeshRepair(this.#mesh);
  #sweep: ExactDelaunator | undefined;
  #slotOf: Int32Array = new Int32Array(0);

  update(points: Points): void {
    this.follow(points);
    const { plane } = this;
    const mesh = this.#mesh;
    const repaired = mesh.edgeCount > 0 && this.twins.length === 0 && this.#repair.run(plane, this.size);
    // Its arrays are worth keeping only from one rebuild to the next.
    if (repaired) this.#sweep = undefined;
    if (repaired && !mesh.sorted && plane.size >= MIN_SORTED_POINTS) mesh.sort();
    this.size = plane.size;
    let looseEdges = repaired ? [] : this.#rebuild(plane);
    if (mesh.edgeCount > 0) this.hull = mesh.hull();
    this.anySlot = this.hull[0] ?? -1;
    if (mesh.edgeCount > 0) looseEdges = this.close(mesh.coords);
    this.#connect(looseEdges);
    if (this.twins.length > 0) this.#connect(looseEdges.concat(this.#twinEdges()));
    cutLongEdges(this);
  }

  get isEmpty(): boolean {
    return this.anySlot < 0;
  }

  hasEdges(slot: number): boolean {
    return this.start[slot + 1] > this.start[slot];
  }

  /** Brings lengths and range tests up to the points, and leaves the edges as they are. */
  follow(points: Points): void {
    this.plane = this.surface = points;
  }

  /** Good for comparing one pair of slots with another. */
  squaredLength(a: number, b: number): number {
    return squaredDistance(this.plane, a, b);
  }

  /** Writes three coordinates of a slot, between which straight lines are as long as `squaredLength` says. */
  embed(slot: number, out: Float64Array, at: number): void {
    out[at] = this.plane.x[slot];
    out[at + 1] = this.plane.y[slot];
    out[at + 2] = 0;
  }

  /** The straight line between the ends of a shortest way of this length. */
  chordOf(way: number): number {
    return way;
  }

  /** The reverse of `chordOf`. */
  wayOf(chord: number): number {
    return chord;
  }

  /** Whether two slots are more than `range` apart. By whole steps, so that one at exactly the range is within it. */
  rangeTest(range: number): (a: number, b: number) => boolean {
    return (a: number, b: number): boolean => {
      const { x, y } = this.plane;
      const dx = Math.floor(x[a] - x[b] + 0.5);
      const dy = Math.floor(y[a] - y[b] + 0.5);
      return dx * dx + dy * dy > range * range;
    };
  }

  /** Three slots a triangle, in the same sense as the hull. Empty if the points lie on one line. */
  triangles(): Int32Array {
    return this.#mesh.triangles();
  }

  /** The edges beyond the hull, as pairs of slots. */
  protected close(_coords: Float64Array): number[] {
    return [];
  }

  /** Returns the edges that no triangle has, as pairs of slots. */
  #rebuild(points: Points): number[] {
    const sweep = this.#triangulate(points);
    const count = sweep.coords.length / 2;
    const flat = sweep.triangles.length === 0;
    this.rebuilds++;
    this.twins = [];
    // Euler's formula tells whether every point is in the mesh.
    if (!flat && sweep.triangles.length !== 3 * (2 * count - 2 - sweep.hull.length)) this.#insertSkipped(sweep, count);
    this.#mesh.adopt(points, this.#slotOf, sweep.triangles, sweep.halfedges);
    // The sweep takes a tight crowd for a line when it starts from a point that is vastly farther away.
    if (!flat || this.#repair.build(points, this.#slotOf.subarray(0, count))) return [];
    this.#mesh.edgeCount = 0;
    this.hull = Int32Array.from(sweep.hull, (point) => this.#slotOf[point]);
    return this.#chainEdges(points, count);
  }

  #triangulate({ x, y, size }: Points): ExactDelaunator {
    this.#slotOf = atLeast(this.#slotOf, size);
    const slotOf = this.#slotOf;
    let count = 0;
    for (let slot = 0; slot < size; slot++) if (!Number.isNaN(x[slot])) slotOf[count++] = slot;

    const reusable = this.#sweep?.coords.length === 2 * count ? this.#sweep : undefined;
    const coords = reusable?.coords ?? new Float64Array(2 * count);
    for (let point = 0; point < count; point++) {
      coords[2 * point] = x[slotOf[point]];
      coords[2 * point + 1] = y[slotOf[point]];
    }
    reusable?.update();
    this.#sweep = reusable ?? new ExactDelaunator(coords);
    return this.#sweep;
  }

  #insertSkipped(sweep: ExactDelaunator, count: number): void {
    const used = new Uint8Array(count);
    for (const point of sweep.triangles) used[point] = 1;
    for (let point = 0; point < count; point++) {
      const twin = used[point] ? -1 : sweep.insertSkipped(point);
      if (twin >= 0) this.twins.push(this.#slotOf[point], this.#slotOf[twin]);
    }
  }

  /** Points on one line: each is joined to the next. */
  #chainEdges({ x, y }: Points, count: number): number[] {
    const line = [...this.#slotOf.subarray(0, count)].sort((a, b) => x[a] - x[b] || y[a] - y[b]);
    return line.slice(1).flatMap((slot, index) => [line[index], slot]);
  }

  /** A twin is joined to its stand-in, to all that the stand-in is joined to, and to their twins. */
  #twinEdges(): number[] {
    const edges: number[] = [];
    const twinsSoFar = new Map<number, number[]>();
    for (let i = 0; i < this.twins.length; i += 2) {
      const [twin, standIn] = [this.twins[i], this.twins[i + 1]];
      for (const other of [standIn, ...this.adjacent.subarray(this.start[standIn], this.start[standIn + 1])]) {
        for (const end of [other, ...(twinsSoFar.get(other) ?? [])]) edges.push(twin, end);
      }
      twinsSoFar.set(standIn, [...(twinsSoFar.get(standIn) ?? []), twin]);
    }
    return edges;
  }

  /** A counting sort of the half-edges, and of the `extra` pairs of slots, by origin. */
  #connect(extra: number[]): void {
    const { size } = this;
    const { corners, edgeCount } = this.#mesh;
    this.start = atLeast(this.start, size + 1).fill(0, 0, size + 1);
    this.linkEnd = atLeast(this.linkEnd, size);
    this.adjacent = atLeast(this.adjacent, edgeCount + extra.length);
    const { start, linkEnd, adjacent } = this;

    for (let first = 0; first < edgeCount; first += 3) {
      const a = corners[first];
      const b = corners[first + 1];
      const c = corners[first + 2];
      if ((a | b) !== GHOST) start[a + 1]++;
      if ((b | c) !== GHOST) start[b + 1]++;
      if ((c | a) !== GHOST) start[c + 1]++;
    }
    for (const slot of extra) start[slot + 1]++;
    for (let slot = 0; slot < size; slot++) {
      linkEnd[slot] = start[slot];
      start[slot + 1] += start[slot];
    }

    for (let first = 0; first < edgeCount; first += 3) {
      const a = corners[first];
      const b = corners[first + 1];
      const c = corners[first + 2];
      if ((a | b) !== GHOST) adjacent[linkEnd[a]++] = b;
      if ((b | c) !== GHOST) adjacent[linkEnd[b]++] = c;
      if ((c | a) !== GHOST) adjacent[linkEnd[c]++] = a;
    }
    for (let i = 0; i < extra.length; i++) adjacent[linkEnd[extra[i]]++] = extra[i ^ 1];
  }
}
