import { walkToNearest } from '@kiwano/geometry';
import {
  HOSTED,
  type Hosting,
  type ShardContext,
  type ShardFeature,
  type ViewGroup,
  type ViewRule,
} from '@kiwano/shard-core';

/** Long enough for a new host to have the crowd around a performer. */
const REST_MS = 500;
const NOBODY_NEAR = -1;

type Parts = Pick<ShardContext, 'time' | 'table' | 'graph' | 'views' | 'peers' | 'routes' | 'departures'>;

/**
 * Performers are the table's unlinked avatars, so every shard has them, and none triangulates them. This adds them
 * to every view in their space. A performer sees the ordinary avatar that is nearest to it, and all whom that one sees.
 */
export class FeaturedAvatars implements ShardFeature, ViewRule {
  readonly viewRule: ViewRule = this;
  readonly #parts: Parts;
  /** For each hosted performer's slot, as of this tick. */
  readonly #nearest = new Map<number, number>();
  #slots: number[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  get active(): boolean {
    return this.#parts.table.unlinked.size > 0;
  }

  /** In the kernel's copy of the graph, a performer borrows the links of the one nearest to it. */
  begin(): void {
    const { table, graph, views } = this.#parts;
    const { start, linkEnd } = views.kernel.regions;
    this.#slots = Array.from(table.unlinked, ({ slot }) => slot);
    this.#nearest.clear();
    for (const slot of table.hostedUnlinkedSlots()) {
      const nearest = this.#nearestTo(slot);
      if (nearest === NOBODY_NEAR) continue;
      this.#nearest.set(slot, nearest);
      [start[slot], linkEnd[slot]] = [graph.start[nearest], graph.linkEnd[nearest]];
    }
  }

  addNeighbors(group: ViewGroup): void {
    for (const [slot, nearest] of this.#nearest) group.add(nearest, group.maskOf(slot));
  }

  addDistant(group: ViewGroup): void {
    const { table } = this.#parts;
    for (const slot of this.#slots)
      group.add(slot, group.maskIn(table, table.bySlot[slot].space) & ~group.maskOf(slot));
  }

  /** Hands each performer to the shard that hosts the avatar nearest to it. */
  transfer(): void {
    if (!this.active) return;
    const { table, time, peers, routes, departures } = this.#parts;
    for (const slot of table.hostedUnlinkedSlots()) {
      const performer = table.bySlot[slot];
      if (time.nowMs - (performer.hosting as Hosting).arrivedMs < REST_MS) continue;
      const nearest = this.#nearestTo(slot);
      const owner = table.owner[nearest] ?? HOSTED;
      const peer = owner > HOSTED ? peers.receivers().find(({ index }) => index === owner) : undefined;
      if (peer?.canHost(routes.of(slot)) && this.#beatsAllHosted(slot, nearest))
        departures.send([performer], peer, 'majority');
    }
  }

  /** From far off, all on one spot are equally near, and two shards would pass a performer back and forth. */
  #beatsAllHosted(slot: number, rival: number): boolean {
    const { table, graph } = this.#parts;
    const least = graph.metric.squaredLength(slot, rival);
    return table
      .hostedSlotsIn(table.bySlot[slot].space)
      .every((other) => graph.metric.squaredLength(slot, other) > least || table.bySlot[other].unlinked);
  }

  /** By the graph's own lengths: at a pole, true distances tie, and the walk would stop short. */
  #nearestTo(slot: number): number {
    const { table, graph } = this.#parts;
    const { anySlot } = table.bySlot[slot].space;
    return anySlot < 0
      ? NOBODY_NEAR
      : walkToNearest(graph, (other) => graph.metric.squaredLength(slot, other), anySlot);
  }
}
