import { type Geometry, offsetX, offsetY, type Point, Tetrahedra } from '@kiwano/geometry';
import type { Policy } from '@kiwano/protocol';
import { centerOf, type FlatMap, mapAround } from './map.ts';
import { patchesOf } from './patches.ts';
import { ORDERS } from './policies.ts';

/** How high an idle candidate of the median capacity stands, in spacings of the crowd around it. */
const MEDIAN_HEIGHT = 2;

/** One who towers over a crowd is joined to most of it. That makes it a candidate, but not all of them. */
const MAX_EDGES_FOLLOWED = 128;

/** One who takes duties, at a position in steps. */
export interface Candidate extends Point {
  readonly id: string;
  capacity: number;
  used: number;
}

interface Vertex extends Point {
  candidate: Candidate;
  z: number;
}

export const freeOf = ({ capacity, used }: Candidate): number => Math.max(0, capacity - used);

/**
 * Candidates in the Delaunay triangulation of position and free capacity. Who is a neighbor is fixed when it is built.
 * Their order follows `used` as it is now, so a duty that was just given counts at once.
 */
export class Field {
  readonly #map: FlatMap;
  readonly #vertices: Vertex[];
  readonly #indexOf = new Map<string, number>();
  readonly #mesh: Tetrahedra;

  /** With `height` 0, it is the plain triangulation of the positions. */
  constructor(candidates: readonly Candidate[], geometry?: Geometry, height: number = MEDIAN_HEIGHT) {
    this.#map = mapAround(centerOf(candidates, geometry), geometry);
    this.#vertices = candidates.map((candidate, index) => {
      const { x, y } = this.#map.toMap(candidate);
      this.#indexOf.set(candidate.id, index);
      return { candidate, x: x + offsetX(candidate.id), y: y + offsetY(candidate.id), z: 0 };
    });
    const median = Float64Array.from(candidates, ({ capacity }) => capacity).sort()[candidates.length >> 1] || 1;
    for (const { members, spacing } of patchesOf(this.#vertices))
      for (const vertex of members) vertex.z = (height * spacing * freeOf(vertex.candidate)) / median;
    this.#mesh = new Tetrahedra(Float64Array.from(this.#vertices.flatMap(({ x, y, z }) => [x, y, z])));
  }

  /**
   * The requester's enclosing neighbors and theirs, in the policy's order. One who is no candidate stands at height 0.
   * The `excluded` count as no hop, or a large party would hide the bystanders around it.
   */
  rank(
    requester: Point & { id: string },
    policy: Policy,
    excluded: readonly string[],
    random: () => number,
  ): Candidate[] {
    const own = this.#indexOf.get(requester.id);
    const { x, y, z } = own === undefined ? { ...this.#map.toMap(requester), z: 0 } : this.#vertices[own];
    const enclosing = own === undefined ? this.#mesh.neighborsAt(x, y, z) : this.#mesh.neighborsOf(own);
    const found = new Set(enclosing);
    const passed = new Set(excluded.map((id) => this.#indexOf.get(id) ?? -1));
    const follow = (index: number): void => {
      const boundary = this.#mesh.neighborsOf(index);
      if (boundary.length <= MAX_EDGES_FOLLOWED) for (const other of boundary) found.add(other);
    };
    // The loop also meets what it adds, and each of the excluded only once.
    const passThrough = (): void => {
      for (const index of found) if (passed.has(index)) follow(index);
    };
    passThrough();
    for (const index of [...found]) follow(index);
    passThrough();
    for (const index of [own ?? -1, ...passed]) found.delete(index);
    const prospects = Array.from(found, (index) => {
      const vertex = this.#vertices[index];
      const { candidate } = vertex;
      const flat = (vertex.x - x) ** 2 + (vertex.y - y) ** 2;
      return {
        candidate,
        capacity: candidate.capacity,
        free: freeOf(candidate),
        flat,
        deep: flat + (vertex.z - z) ** 2,
      };
    });
    return ORDERS[policy](prospects, random).map(({ candidate }) => candidate);
  }
}
