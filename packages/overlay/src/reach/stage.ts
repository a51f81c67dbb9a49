import type { Hosting } from '../avatar.ts';
import { HOSTED } from '../avatar-table.ts';
import type { ShardState } from '../shard-state.ts';

/** Long enough for a new host to have the crowd around a performer. */
const REST_MS = 500;

const NOBODY_NEAR = -1;

/**
 * Featured avatars. Every shard gets them as part of its out-border, leaves them out of its triangulation, and adds
 * them to every view. A performer sees the ordinary avatar that is nearest to it, and all whom that one sees.
 */
export class Stage {
  readonly #shard: ShardState;
  /** For each hosted performer's slot, as of this tick. */
  readonly #nearest = new Map<number, number>();
  #slots: number[] = [];

  constructor(shard: ShardState) {
    this.#shard = shard;
  }

  get occupied(): boolean {
    return this.#shard.table.featured.size > 0;
  }

  /** How many have this value in the `owner` column. */
  countOf(owner: number): number {
    const { table } = this.#shard;
    let count = 0;
    for (const { slot } of table.featured) count += Number(table.owner[slot] === owner);
    return count;
  }

  hostedSlots(): number[] {
    return [...this.#shard.table.featured].filter(({ hosting }) => hosting).map(({ slot }) => slot);
  }

  triangulateOthers(): void {
    const { table, graph } = this.#shard;
    const hidden = Array.from(table.featured, ({ slot }) => ({ slot, x: table.x[slot] }));
    for (const { slot } of hidden) table.x[slot] = Number.NaN;
    graph.update(table);
    for (const { slot, x } of hidden) table.x[slot] = x;
    graph.follow(table);
  }

  /** Call once the kernel has its copy of the graph. There, a performer borrows the links of the one nearest to it. */
  lendLinks(): void {
    const { table, graph, views } = this.#shard;
    const { start, linkEnd } = views.kernel.regions;
    this.#slots = Array.from(table.featured, ({ slot }) => slot);
    this.#nearest.clear();
    for (const slot of this.hostedSlots()) {
      const nearest = this.#nearestTo(slot);
      this.#nearest.set(slot, nearest);
      if (nearest !== NOBODY_NEAR) [start[slot], linkEnd[slot]] = [graph.start[nearest], graph.linkEnd[nearest]];
    }
  }

  /** Adds to what a group's search found, and returns the new count of slots reached. `cover` is the fog's turn. */
  join(memberCount: number, reachedCount: number, cover: (reachedCount: number) => void): number {
    const { members, cells, reached, waiting } = this.#shard.views.kernel.regions;
    const ownBits: [slot: number, bit: number][] = [];
    let count = reachedCount;
    for (const [slot, nearest] of this.#nearest) {
      if (waiting[slot]) continue;
      const bit = 1 << members.indexOf(slot);
      this.#nearest.delete(slot);
      ownBits.push([slot, bit]);
      if (nearest === NOBODY_NEAR) continue;
      if (cells[2 * nearest] === 0 && !members.subarray(0, memberCount).includes(nearest)) reached[count++] = nearest;
      cells[2 * nearest] |= bit;
    }
    cover(count);
    for (const slot of this.#slots) {
      if (!ownBits.some(([member]) => member === slot)) reached[count++] = slot;
      cells[2 * slot] = -1 >>> (32 - memberCount);
    }
    for (const [slot, bit] of ownBits) cells[2 * slot] &= ~bit;
    return count;
  }

  /** Hands each performer to the shard that hosts the avatar nearest to it. Call with an up-to-date graph. */
  follow(): void {
    const { table, departures, nowMs } = this.#shard;
    for (const slot of this.hostedSlots()) {
      const performer = table.bySlot[slot];
      if (nowMs - (performer.hosting as Hosting).arrivedMs < REST_MS) continue;
      const nearest = this.#nearestTo(slot);
      const owner = table.owner[nearest] ?? HOSTED;
      const peer = owner > HOSTED ? this.#shard.receivers().find(({ index }) => index === owner) : undefined;
      if (peer?.canHost(this.#shard.routes.of(slot)) && this.#beatsAllHosted(slot, nearest))
        departures.send([performer], peer, 'majority');
    }
  }

  /** From far off, all on one spot are equally near, and two shards would pass a performer back and forth. */
  #beatsAllHosted(slot: number, rival: number): boolean {
    const { table, space } = this.#shard;
    const wayTo = (other: number): number =>
      space.squaredDistance(table.x[slot], table.y[slot], table.x[other], table.y[other]);
    const least = wayTo(rival);
    return table.hostedSlots().every((other) => wayTo(other) > least || table.bySlot[other].featured);
  }

  #nearestTo(slot: number): number {
    const { table, graph, space } = this.#shard;
    const { x, y } = table;
    return graph.isEmpty
      ? NOBODY_NEAR
      : graph.nearest((other) => space.squaredDistance(x[slot], y[slot], x[other], y[other]));
  }
}
