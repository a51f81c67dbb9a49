import type { HopSearch } from '@kiwano/geometry';
import type { SpaceGraphs } from './spaces/space-graphs.ts';
import type { AvatarTable } from './table/avatar-table.ts';
import type { ShardTime } from './time.ts';

/** A crowd that loses its order at once, as by teleports, gains less from each sort than it costs. */
const SORT_REST_MS = 2000;

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  graph: SpaceGraphs;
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

    // Sorting forces a fresh triangulation, and pays once half of the slots are out of place or empty.
    const unordered = table.disorder + table.size - table.count;
    const sorting = unordered > table.count / 2 + 256 && time.nowMs - this.#sortedMs >= SORT_REST_MS;
    if (sorting) {
      this.#sortedMs = time.nowMs;
      renumber(table.sort());
    }
    graph.update(sorting || !this.usable);
    search.reserve(table.size);
    this.usable = true;
  }
}
