import {
  type Adjacency,
  atLeast,
  connectFew,
  type DelaunayGraph,
  FEW_POINTS,
  shapeOf,
  type WorldShape,
} from '@kiwano/geometry';
import { type Geometry, toSteps } from '@kiwano/protocol';
import type { AvatarTable } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import type { Space } from './space.ts';

const NO_SLOTS = new Int32Array(0);
const fewEdges = new Uint8Array(FEW_POINTS);

/** A space's own triangulation, whose points are numbered by their places in the space's `slots`. */
interface Mesh {
  graph: DelaunayGraph;
  points: { x: Float64Array; y: Float64Array; size: number };
}

/** The triangles, hull and twins of one space, as `DelaunayGraph` has them, by the table's slots. */
export interface Faces {
  triangles: Int32Array;
  hull: Int32Array;
  twins: number[];
}

export type PairTest = (viewer: number, other: number) => boolean;

/**
 * The Delaunay graphs of all spaces as one set of adjacency lists by slot, with no edge from one space to another.
 * `default` is triangulated in place, so a world without spaces copies nothing.
 */
export class SpaceGraphs implements Adjacency {
  start: Int32Array = new Int32Array(1);
  linkEnd: Int32Array = NO_SLOTS;
  adjacent: Int32Array = NO_SLOTS;
  /** Slots at the last update. */
  size = 0;
  /** It has the edges of `default` alone, but positions and lengths for every slot. */
  readonly metric: DelaunayGraph;
  readonly #table: AvatarTable;
  readonly #shape: WorldShape;
  readonly #closed: boolean;
  readonly #meshes = new WeakMap<Space, Mesh>();
  /** By a space's index. */
  #stale = new Uint8Array(0);
  /** For a slot in a space without a mesh: the places that it has edges to, as bits. */
  #edgeBits: Int32Array = NO_SLOTS;
  readonly #joined = {
    start: NO_SLOTS as Int32Array,
    linkEnd: NO_SLOTS as Int32Array,
    adjacent: NO_SLOTS as Int32Array,
  };

  constructor(table: AvatarTable, geometry: Geometry | undefined) {
    this.#table = table;
    this.#shape = shapeOf(geometry);
    this.#closed = geometry === 'sphere';
    this.metric = this.#shape.createGraph();
  }

  /** Unless `all` is set, only the spaces in which somebody has changed are triangulated again. */
  update(all: boolean): void {
    const table = this.#table;
    const { spaces } = table;
    this.size = table.size;
    if (spaces.size === 1) {
      this.#updateDefault();
      ({ start: this.start, linkEnd: this.linkEnd, adjacent: this.adjacent } = this.metric);
      spaces.default.anySlot = this.metric.anySlot;
      return;
    }
    const stale = this.#findStale(all || table.size > this.#edgeBits.length);
    this.#edgeBits = atLeast(this.#edgeBits, table.size);
    if (stale[0]) this.#updateDefault();
    else this.metric.follow(table);
    spaces.default.anySlot = this.metric.anySlot;
    for (const space of spaces.all())
      if (stale[space.index] && !space.isDefault) space.anySlot = this.#triangulate(space);
    this.#join();
  }

  hasEdges(slot: number): boolean {
    return this.start[slot + 1] > this.start[slot];
  }

  /** Call in the tick of the last update. A space of a few points has none. */
  facesOf(space: Space): Faces {
    const { metric } = this;
    if (space.isDefault) return { triangles: metric.triangles(), hull: metric.hull, twins: metric.twins };
    const graph = this.#meshes.get(space)?.graph;
    if (!graph) return { triangles: NO_SLOTS, hull: NO_SLOTS, twins: [] };
    const slotAt = (place: number): number => space.slots[place];
    return { triangles: graph.triangles().map(slotAt), hull: graph.hull.map(slotAt), twins: graph.twins.map(slotAt) };
  }

  /** Whether a pair is beyond the range of its space. Undefined while no space has one. */
  rangeTest(): PairTest | undefined {
    const table = this.#table;
    const { withRange, size, byIndex } = table.spaces;
    if (withRange.size === 0) return undefined;
    const byRange = new Map<number | undefined, PairTest>();
    for (const { range } of withRange)
      if (!byRange.has(range)) byRange.set(range, this.metric.rangeTest(toSteps(range as number)));
    if (byRange.size === 1 && withRange.size === size) return [...byRange.values()][0];
    const tests = byIndex.map(({ range }) => byRange.get(range));
    return (viewer, other) => tests[table.space[viewer]]?.(viewer, other) ?? false;
  }

  #findStale(all: boolean): Uint8Array {
    const { spaces, changed, changes, space } = this.#table;
    if (this.#stale.length < spaces.byIndex.length) this.#stale = new Uint8Array(2 * spaces.byIndex.length);
    const stale = this.#stale.fill(+all);
    for (const slot of changed) if (changes[slot] & (Change.moved | Change.gone | Change.epoch)) stale[space[slot]] = 1;
    return stale;
  }

  /** All who are not in its triangulation are taken out of the table for the moment. */
  #updateDefault(): void {
    const { metric } = this;
    const table = this.#table;
    if (table.spaces.size === 1 && table.unlinked.size === 0) {
      metric.update(table);
      return;
    }
    const { x, space, size } = table;
    const positions = x.slice(0, size);
    for (let slot = 0; slot < size; slot++) if (space[slot] !== 0) x[slot] = Number.NaN;
    for (const { slot } of table.unlinked) x[slot] = Number.NaN;
    metric.update(table);
    x.set(positions);
    metric.follow(table);
  }

  /** Returns a slot that is in the graph, or -1. */
  #triangulate(space: Space): number {
    const table = this.#table;
    const { slots } = space;
    const count = slots.length;
    const allLinked = table.unlinked.size === 0 || !slots.some((slot) => table.bySlot[slot].unlinked);
    if (count <= FEW_POINTS && allLinked && connectFew(this.metric.plane, slots, count, this.#closed, fewEdges)) {
      this.#meshes.delete(space);
      for (let place = 0; place < count; place++) this.#edgeBits[slots[place]] = fewEdges[place];
      return slots[0] ?? -1;
    }
    const { graph, points } = this.#meshOf(space);
    if (points.x.length < count) [points.x, points.y] = [new Float64Array(2 * count), new Float64Array(2 * count)];
    // A mesh is repaired only if its points never get fewer.
    points.size = Math.max(points.size, count);
    points.x.fill(Number.NaN, count, points.size);
    for (let place = 0; place < count; place++) {
      const slot = slots[place];
      points.x[place] = allLinked || !table.bySlot[slot].unlinked ? table.x[slot] : Number.NaN;
      points.y[place] = table.y[slot];
    }
    graph.update(points);
    return graph.isEmpty ? -1 : slots[graph.anySlot];
  }

  #meshOf(space: Space): Mesh {
    const known = this.#meshes.get(space);
    if (known && known.points.size <= 4 * space.slots.length) return known;
    const mesh = {
      graph: this.#shape.createGraph(),
      points: { x: new Float64Array(0), y: new Float64Array(0), size: 0 },
    };
    this.#meshes.set(space, mesh);
    return mesh;
  }

  /** Lays the spaces' edges out by slot. */
  #join(): void {
    const { spaces, size } = this.#table;
    const joined = this.#joined;
    const edgeBits = this.#edgeBits;
    const start = atLeast(joined.start, size + 1).fill(0, 0, size + 1);
    const linkEnd = atLeast(joined.linkEnd, size);
    const graphs: (DelaunayGraph | undefined)[] = [];
    for (const space of spaces.all()) {
      const { slots, isDefault } = space;
      const graph = isDefault ? this.metric : this.#meshes.get(space)?.graph;
      graphs.push(graph);
      for (let place = 0; place < slots.length; place++) {
        const slot = slots[place];
        const point = isDefault ? slot : place;
        if (graph) start[slot + 1] = graph.start[point + 1] - graph.start[point];
        else for (let bits = edgeBits[slot]; bits !== 0; bits &= bits - 1) start[slot + 1]++;
      }
    }
    for (let slot = 0; slot < size; slot++) {
      linkEnd[slot] = start[slot];
      start[slot + 1] += start[slot];
    }
    const adjacent = atLeast(joined.adjacent, start[size]);
    let next = 0;
    for (const { slots, isDefault } of spaces.all()) {
      const graph = graphs[next++];
      for (let place = 0; place < slots.length; place++) {
        const slot = slots[place];
        let at = start[slot];
        if (!graph) {
          for (let bits = edgeBits[slot]; bits !== 0; bits &= bits - 1)
            adjacent[at++] = slots[31 - Math.clz32(bits & -bits)];
          linkEnd[slot] = at;
          continue;
        }
        const point = isDefault ? slot : place;
        linkEnd[slot] = at + graph.linkEnd[point] - graph.start[point];
        for (let edge = graph.start[point]; edge < graph.start[point + 1]; edge++)
          adjacent[at++] = isDefault ? graph.adjacent[edge] : slots[graph.adjacent[edge]];
      }
    }
    Object.assign(this, Object.assign(joined, { start, linkEnd, adjacent }));
  }
}
