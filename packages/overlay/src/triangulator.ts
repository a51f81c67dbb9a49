import type { Extension } from './extension.ts';
import type { ShardState } from './shard-state.ts';

/** A crowd that loses its order at once, as by teleports, gains less from each sort than it costs. */
const SORT_REST_MS = 2000;

/** The part of a tick that brings the graph up to the table, and keeps the table in spatial order. */
export class Triangulator {
  readonly #shard: ShardState;
  readonly #extensions: Extension[];
  #sortedMs = -Infinity;

  constructor(shard: ShardState, extensions: Extension[]) {
    this.#shard = shard;
    this.#extensions = extensions;
  }

  run(): void {
    const shard = this.#shard;
    const { table, graph, stage, search } = shard;
    if (table.hostedCount === 0) shard.graphIsUsable = false;
    if (table.hostedCount === 0 || (shard.graphIsUsable && !table.geometryChanged)) return;
    // Sorting forces a fresh triangulation, and pays once half of the slots are out of place.
    if (table.disorder > table.count / 2 + 256 && shard.nowMs - this.#sortedMs >= SORT_REST_MS) this.#sort();
    if (stage.occupied) stage.triangulateOthers();
    else graph.update(table);
    search.reserve(table.size);
    shard.graphIsUsable = true;
  }

  #sort(): void {
    const { table, views, carriers, peers, nowMs } = this.#shard;
    const newSlots = table.sort();
    this.#sortedMs = nowMs;
    for (const part of [views, carriers, ...peers.values(), ...this.#extensions]) part.renumber?.(newSlots);
  }
}
