import { type DelaunayGraph, leastBy, type WorldShape } from '@kiwano/geometry';
import type { Point } from '@kiwano/protocol';
import type { Peers } from '../border/peers.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { Avatar } from '../table/avatar.ts';
import { type AvatarTable, Change, HOSTED, NOBODY } from '../table/avatar-table.ts';
import { slotOf } from '../views/entry.ts';
import type { Views } from '../views/views.ts';
import type { Departures } from './departures.ts';

interface Parts {
  table: AvatarTable;
  shape: WorldShape;
  graph: DelaunayGraph;
  triangulator: { readonly usable: boolean };
  views: Views;
  peers: Peers;
  routes: ProxyRoutes;
  departures: Departures;
}

/**
 * Looks at those who moved or were inserted, before they are triangulated. A teleport is marked, which ends its
 * lingering. One who lands in another zone goes straight there, or it would draw long false edges across this one.
 */
export class Teleports {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  find(movers: Avatar[], newcomers: Avatar[]): void {
    const { table, graph, triangulator, views, peers } = this.#parts;
    const mayRoute = peers.size > 0 && triangulator.usable && !graph.isEmpty;

    for (const avatar of movers) {
      if (!avatar.hosting) continue;
      const { slot } = avatar;
      const squaredStep = this.#squaredWay(slot, table.x[slot], table.y[slot]);
      // Nearly every step is shorter than the way to any one neighbor.
      const first = views.firstOf(slot);
      if (squaredStep === 0 || (first >= 0 && this.#isWithin(slot, first, squaredStep))) continue;
      if (!(table.changes[slot] & Change.jumped) && this.#clearsView(avatar, squaredStep)) {
        avatar.jumps++;
        table.mark(slot, Change.jumped);
        if (first >= 0) table.disorder++;
      }
      // One who has just been handed over is not in the graph as hosted yet, and would seem to stand abroad.
      if (avatar.hosting.inherited && !(table.changes[slot] & Change.jumped)) continue;
      if (mayRoute) this.#route(avatar, table.needsCatchUp[slot] ? graph.anySlot : slot);
    }
    if (mayRoute) for (const avatar of newcomers) if (avatar.hosting) this.#route(avatar, graph.anySlot);
  }

  /** From where a slot was at the last tick. */
  #squaredWay(slot: number, x: number, y: number): number {
    const { table, shape } = this.#parts;
    return shape.squaredDistance(table.shownX[slot], table.shownY[slot], x, y);
  }

  /** Whether a step is no longer than the way to another slot. The unlinked, who may be anywhere, do not count. */
  #isWithin(slot: number, other: number, squaredStep: number): boolean {
    const { table } = this.#parts;
    if (table.unlinked.size > 0 && table.bySlot[other].unlinked) return false;
    return squaredStep <= this.#squaredWay(slot, table.shownX[other], table.shownY[other]);
  }

  /** Whether a move is longer than the way to the farthest in the mover's view. */
  #clearsView({ slot, hosting }: Avatar, squaredStep: number): boolean {
    const { table, views } = this.#parts;
    if (hosting?.inherited)
      return hosting.inherited.sightings.every(
        ({ id, x, y }) => this.#squaredWay(slot, x, y) < squaredStep || table.get(id)?.unlinked,
      );
    const { entries } = views;
    for (let at = table.viewStart[slot], end = at + table.viewLength[slot]; at < end; at++)
      if (this.#isWithin(slot, slotOf(entries[at]), squaredStep)) return false;
    return true;
  }

  #route(avatar: Avatar, from: number): void {
    const { table, shape, peers, routes, departures } = this.#parts;
    const landing = { x: table.x[avatar.slot], y: table.y[avatar.slot] };
    if (!this.#landsAbroad(landing, from)) return;
    // The shard whose outline is nearest, or the tightest of those that cover the point.
    const peer = leastBy(peers.receivers(), (peer) =>
      peer.outline && peer.canHost(routes.of(avatar.slot))
        ? shape.distanceToOutline(peer.outline, landing) || -1 / (1 + peer.outline.area())
        : Infinity,
    );
    if (peer) departures.send([avatar], peer, 'teleport');
  }

  /** Whether the known point nearest to `landing`, and all around that one, belong to other shards. */
  #landsAbroad(landing: Point, from: number): boolean {
    const { graph, table } = this.#parts;
    const nearest = graph.nearest((slot) => this.#squaredWay(slot, landing.x, landing.y), from);
    // A lost shard's zone is nobody's yet.
    if (table.owner[nearest] === HOSTED || table.owner[nearest] === NOBODY) return false;
    return graph.adjacent
      .subarray(graph.start[nearest], graph.linkEnd[nearest])
      .every((slot) => table.owner[slot] !== HOSTED);
  }
}
