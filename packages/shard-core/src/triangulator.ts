import type { DelaunayGraph, HopSearch } from '@kiwano/geometry';
import type { AvatarTable } from './table/avatar-table.ts';
import type { ShardTime } from './time.ts';

/** A crowd that loses its order at once, as by teleports, gains less from each sort than it costs. */
const SORT_REST_MS = 2000;

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  graph: DelaunayGraph;
  search: HopSearch;
  /** Tells all that holds slots their new numbers. */
  renumber(newSlots: Int32Array): void;
}

/** The part of a tick that brings the graph up to the table, and keeps the table in spatial order. */
export class Triangulator {
  /** False while the graph's slots mean nothing: before the first avatar, and on an idle shard. */
  usable = false;
  readonly #parts: Parts;
  #sortedMs = -Infinity;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  run(): void {
    const { time, table, graph, search, renumber } = this.#parts;
    if (table.hostedCount === 0) this.usable = false;
    if (table.hostedCount === 0 || (this.usable && !table.geometryChanged)) return;

    // Sorting forces a fresh triangulation, and pays once half of the slots are out of place.
    if (table.disorder > table.count / 2 + 256 && time.nowMs - this.#sortedMs >= SORT_REST_MS) {
      this.#sortedMs = time.nowMs;
      renumber(table.sort());
    }
    if (table.unlinked.size > 0) this.#triangulateLinked();
    else graph.update(table);
    search.reserve(table.size);
    this.usable = true;
  }

  #triangulateLinked(): void {
    const { table, graph } = this.#parts;
    const hidden = Array.from(table.unlinked, ({ slot }) => ({ slot, x: table.x[slot] }));
    for (const { slot } of hidden) table.x[slot] = Number.NaN;
    graph.update(table);
    for (const { slot, x } of hidden) table.x[slot] = x;
    graph.follow(table);
  }
}
