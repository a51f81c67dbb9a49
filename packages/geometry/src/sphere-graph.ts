import { DelaunayGraph } from './delaunay-graph.ts';
import { farSideTriangles } from './far-side.ts';
import { RADIUS } from './globe.ts';
import type { Points } from './points.ts';
import { Projection } from './projection.ts';

/**
 * The Delaunay triangulation of points on the sphere, which is their convex hull in space. It is that of their
 * stereographic images, and the triangles whose circles hold the projection's pole, which close the hole in it.
 */
export class SphereGraph extends DelaunayGraph {
  readonly #projection = new Projection();
  #farSide: number[] = [];

  override follow(points: Points): void {
    this.#projection.follow(points);
    this.plane = this.#projection.plane;
    this.surface = this.#projection.surface;
  }

  override squaredLength(a: number, b: number): number {
    return this.#projection.squaredChord(a, b);
  }

  override embed(slot: number, out: Float64Array, at: number): void {
    this.#projection.embed(slot, out, at);
  }

  override chordOf(way: number): number {
    return way < Math.PI * RADIUS ? 2 * RADIUS * Math.sin(way / RADIUS / 2) : Infinity;
  }

  override wayOf(chord: number): number {
    return chord < 2 * RADIUS ? 2 * RADIUS * Math.asin(chord / RADIUS / 2) : Infinity;
  }

  override rangeTest(range: number): (a: number, b: number) => boolean {
    const squaredChord = this.chordOf(range) ** 2;
    return (a: number, b: number): boolean => this.#projection.squaredChord(a, b) > squaredChord;
  }

  override triangles(): Int32Array {
    const nearSide = super.triangles();
    if (nearSide.length === 0) return nearSide;
    const all = new Int32Array(nearSide.length + this.#farSide.length);
    all.set(nearSide);
    all.set(this.#farSide, nearSide.length);
    return all;
  }

  protected override close(coords: Float64Array): number[] {
    const { hull } = this;
    const corners = farSideTriangles(coords, hull);
    const next = new Map(Array.from(hull, (slot, at) => [slot, hull[(at + 1) % hull.length]]));
    const edges: number[] = [];
    for (let at = 0; at < corners.length; at++) {
      const [from, to] = [corners[at], corners[at % 3 === 2 ? at - 2 : at + 1]];
      if (from < to && next.get(to) !== from) edges.push(from, to);
    }
    this.#farSide = corners;
    this.hull = new Int32Array(0);
    return edges;
  }
}
