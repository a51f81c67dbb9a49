import { insphere, orient3d } from 'robust-predicates';
import { spatialOrder } from './spatial-order.ts';

/** The corners lie so many widths of the points away, where they cost only edges of a nearly flat hull. */
const CORNER_DISTANCE = 2 ** 20;

const CORNERS = [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1];

/** Coarse to fine: points that come in one sweep would each tear down long, thin tetrahedra. */
const STRIDES = [64, 8, 1];

const NONE = -1;

/**
 * The Delaunay triangulation of points in space, by Bowyer and Watson's insertion with exact predicates. Four far corners
 * enclose the points, so points in one plane or on one line are no special case. A point on a sphere counts as outside
 * it, which makes no flat tetrahedron.
 */
export class Tetrahedra {
  readonly count: number;
  readonly #xyz: Float64Array;
  /** Four a tetrahedron, in positive orientation: its vertices, and the tetrahedron across from each. */
  readonly #vertices: number[];
  readonly #across: number[] = [NONE, NONE, NONE, NONE];
  readonly #free: number[] = [];
  readonly #stamps: number[] = [0];
  #stamp = 0;
  #last = 0;
  readonly #edges: number[][];

  /** `xyz` is interleaved. A point on the spot of another is joined to that one alone. */
  constructor(xyz: Float64Array) {
    const count = xyz.length / 3;
    this.count = count;
    // After the corners comes the point of a query.
    this.#xyz = new Float64Array(3 * (count + 5));
    this.#xyz.set(xyz);
    const reach = CORNER_DISTANCE * xyz.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
    for (const [at, sign] of CORNERS.entries()) this.#xyz[3 * count + at] = sign * reach;
    this.#vertices = [count, count + 1, count + 2, count + 3];
    this.#edges = Array.from({ length: count }, () => []);

    const [x, y] = [0, 1].map((axis) => Float64Array.from({ length: count }, (_, point) => xyz[3 * point + axis]));
    const order = spatialOrder({ x, y, size: count });
    for (const [round, stride] of STRIDES.entries())
      for (let at = 0; at < count; at += stride)
        if (round === 0 || at % STRIDES[round - 1] !== 0) this.#insert(order[at]);
    this.#listEdges();
  }

  /** Each tetrahedron's vertices. Those from `count` on are the corners. */
  *cells(): Iterable<number[]> {
    for (let at = 0; at < this.#vertices.length; at += 4)
      if (this.#vertices[at] !== NONE) yield this.#vertices.slice(at, at + 4);
  }

  neighborsOf(point: number): readonly number[] {
    return this.#edges[point];
  }

  /** The points that one more would be joined to. */
  neighborsAt(x: number, y: number, z: number): number[] {
    const query = this.count + 4;
    this.#xyz.set([x, y, z], 3 * query);
    const cavity = this.#cavityOf(query);
    const found = new Set<number>();
    for (const cell of cavity.length > 0 ? cavity : [this.#last])
      for (let corner = 0; corner < 4; corner++) found.add(this.#vertices[4 * cell + corner]);
    return [...found].filter((point) => point < this.count);
  }

  /** Positive if the point is on the same side of a face as the vertex across from that face. */
  #side(cell: number, face: number, point: number): number {
    const [p, v] = [this.#xyz, this.#vertices];
    const a = 3 * (face === 0 ? point : v[4 * cell]);
    const b = 3 * (face === 1 ? point : v[4 * cell + 1]);
    const c = 3 * (face === 2 ? point : v[4 * cell + 2]);
    const d = 3 * (face === 3 ? point : v[4 * cell + 3]);
    // biome-ignore format: one point a group
    return orient3d(p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2], p[d], p[d + 1], p[d + 2]);
  }

  #encloses(cell: number, point: number): boolean {
    const [p, v] = [this.#xyz, this.#vertices];
    const [a, b, c, d, e] = [3 * v[4 * cell], 3 * v[4 * cell + 1], 3 * v[4 * cell + 2], 3 * v[4 * cell + 3], 3 * point];
    // biome-ignore format: one point a group
    return insphere(
      p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2],
      p[d], p[d + 1], p[d + 2], p[e], p[e + 1], p[e + 2],
    ) < 0;
  }

  /** Walks to the point, and stamps the tetrahedra whose spheres hold it. There are none if it is a vertex. */
  #cavityOf(point: number): number[] {
    for (let face = 0; face < 4; face++) {
      const next = this.#across[4 * this.#last + face];
      if (next !== NONE && this.#side(this.#last, face, point) < 0) [this.#last, face] = [next, -1];
    }
    const stamp = ++this.#stamp;
    const cavity = this.#encloses(this.#last, point) ? [this.#last] : [];
    this.#stamps[this.#last] = stamp;
    for (const cell of cavity)
      for (let face = 0; face < 4; face++) {
        const next = this.#across[4 * cell + face];
        if (next === NONE || Math.abs(this.#stamps[next]) === stamp) continue;
        const inside = this.#encloses(next, point);
        this.#stamps[next] = inside ? stamp : -stamp;
        if (inside) cavity.push(next);
      }
    return cavity;
  }

  #insert(point: number): void {
    const [vertices, across] = [this.#vertices, this.#across];
    const cavity = this.#cavityOf(point);
    if (cavity.length === 0) this.#joinTwin(point);
    /** The new faces that wait for their other side, by the edge that they have on the cavity's wall. */
    const open = new Map<number, number>();
    for (const cell of cavity)
      for (let face = 0; face < 4; face++) {
        const outer = across[4 * cell + face];
        if (outer !== NONE && this.#stamps[outer] === this.#stamp) continue;
        const made = this.#free.pop() ?? vertices.length / 4;
        for (let corner = 0; corner < 4; corner++) {
          vertices[4 * made + corner] = corner === face ? point : vertices[4 * cell + corner];
          across[4 * made + corner] = outer;
        }
        this.#stamps[made] = 0;
        if (outer !== NONE) across[across.indexOf(cell, 4 * outer)] = made;
        for (let side = 0; side < 4; side++) if (side !== face) this.#pair(open, made, face, side);
        this.#last = made;
      }
    for (const cell of cavity) vertices[4 * cell] = NONE;
    this.#free.push(...cavity);
  }

  #pair(open: Map<number, number>, cell: number, apex: number, side: number): void {
    let first = 0;
    while (first === apex || first === side) first++;
    const [a, b] = [this.#vertices[4 * cell + first], this.#vertices[4 * cell + 6 - apex - side - first]];
    const edge = Math.min(a, b) * (this.count + 4) + Math.max(a, b);
    const other = open.get(edge);
    if (other === undefined) open.set(edge, 4 * cell + side);
    else [this.#across[other], this.#across[4 * cell + side]] = [cell, other >> 2];
  }

  #joinTwin(point: number): void {
    const same = (other: number): boolean =>
      [0, 1, 2].every((axis) => this.#xyz[3 * other + axis] === this.#xyz[3 * point + axis]);
    const twin = this.#vertices.slice(4 * this.#last, 4 * this.#last + 4).find(same) as number;
    this.#edges[twin].push(point);
    this.#edges[point].push(twin);
  }

  #listEdges(): void {
    const [vertices, edges] = [this.#vertices, this.#edges];
    for (let at = 0; at < vertices.length; at++) {
      const first = at & ~3;
      if (vertices[first] === NONE || vertices[at] >= this.count) continue;
      for (let other = first; other < first + 4; other++)
        if (other !== at && vertices[other] < this.count) edges[vertices[at]].push(vertices[other]);
    }
    const listedFor = new Int32Array(this.count).fill(NONE);
    for (const [point, repeated] of edges.entries()) {
      edges[point] = [];
      for (const other of repeated) {
        if (listedFor[other] !== point) edges[point].push(other);
        listedFor[other] = point;
      }
    }
  }
}
