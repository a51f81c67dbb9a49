import { leastBy, memberFor, type WorldShape, walkToNearest } from '@kiwano/geometry';
import type { Peers } from '../border/peers.ts';
import type { HostDirectory } from '../discovery/host-directory.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Avatar } from '../table/avatar.ts';
import { type AvatarTable, HOSTED, NOBODY } from '../table/avatar-table.ts';
import { Change } from '../table/change.ts';
import { slotOf } from '../views/entry.ts';
import type { Views } from '../views/views.ts';
import type { Departures } from './departures.ts';

/** A teleport that its owner has not marked is drawn as a jump if it is this many times as long as the move before. */
const JUMP_FACTOR = 8;

interface Parts {
  table: AvatarTable;
  shape: WorldShape;
  graph: SpaceGraphs;
  triangulator: { readonly usable: boolean };
  views: Views;
  peers: Peers;
  routes: ProxyRoutes;
  departures: Departures;
  directory: HostDirectory;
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

  find(movers: number[], newcomers: Avatar[], travelers: Avatar[]): void {
    const { table, views, peers } = this.#parts;
    const mayRoute = peers.size > 0;

    for (const slot of movers) {
      if (table.owner[slot] !== HOSTED) continue;
      const squaredStep = this.#squaredWay(slot, table.x[slot], table.y[slot]);
      const lastSquaredStep = table.squaredStep[slot];
      if (squaredStep > 0) table.squaredStep[slot] = squaredStep;
      // Nearly every step is shorter than the way to any one neighbor.
      const first = views.firstOf(slot);
      if (squaredStep === 0 || (first >= 0 && this.#isWithin(slot, first, squaredStep))) continue;
      const avatar = table.bySlot[slot];
      if (!(table.changes[slot] & Change.jumped) && this.#clearsView(avatar, squaredStep)) {
        avatar.jumps++;
        // In a small crowd, a runner's every step can pass all that it sees.
        const isLong = squaredStep > JUMP_FACTOR ** 2 * lastSquaredStep;
        table.mark(slot, Change.jumped | (isLong ? Change.jumpMark : 0));
        if (first >= 0) table.disorder++;
      }
      // One who has just been handed over is not in the graph as hosted yet, and would seem to stand abroad.
      if (avatar.hosting?.inherited && !(table.changes[slot] & Change.jumped)) continue;
      if (mayRoute && this.#landsAbroad(avatar)) this.#route(avatar);
    }
    if (!mayRoute) return;
    // A dispatcher has chosen this shard for a newcomer in `default`, even if it is idle.
    for (const avatar of newcomers)
      if (avatar.hosting && (this.#landsAbroad(avatar) ?? !avatar.space.isDefault)) this.#route(avatar);
    for (const avatar of travelers) if (avatar.hosting && (this.#landsAbroad(avatar) ?? true)) this.#route(avatar);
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

  #route(avatar: Avatar): void {
    const { table, shape, peers, routes, departures, directory } = this.#parts;
    const { slot, space } = avatar;
    const landing = { x: table.x[slot], y: table.y[slot] };
    const able = peers.receivers().filter((peer) => peer.canHost(routes.of(slot)));
    // The shard whose outline is nearest, or the tightest of those that cover the point.
    const nearest = leastBy(able, ({ zones }) => {
      const outline = zones.get(space.name)?.outline;
      return outline ? shape.distanceToOutline(outline, landing) || -1 / (1 + outline.area()) : Infinity;
    });
    const passesThrough = !space.isDefault && !directory.isListed(space);
    const mayGuess = passesThrough || (!space.isDefault && table.corrections[slot] === 0);
    // Only those who share a space have its outlines, so one of them chooses.
    const hosts = mayGuess ? able.filter((peer) => peer.hostsIn(space)) : [];
    const host = nearest ?? memberFor(avatar.id, hosts);
    if (host && passesThrough) table.corrections[slot] = 0;
    // The keeper knows the hosts, or else begins the space. It is tried once, as shards may disagree on who it is.
    const keeper = passesThrough && table.corrections[slot] === 0 ? directory.betterInformed(space.name) : undefined;
    const to = host ?? able.find((peer) => peer === keeper);
    if (to) departures.send([avatar], to, 'teleport');
  }

  /**
   * Whether the known point nearest to an avatar, and all around that one, belong to other shards. Undefined if nobody
   * was known in its space at the last tick.
   */
  #landsAbroad({ slot, space }: Avatar): boolean | undefined {
    const { graph, table, triangulator } = this.#parts;
    if (!triangulator.usable || space.anySlot < 0) return undefined;
    const [x, y] = [table.x[slot], table.y[slot]];
    const from = table.needsCatchUp[slot] ? space.anySlot : slot;
    const nearest = walkToNearest(graph, (other) => this.#squaredWay(other, x, y), from);
    // A lost shard's zone is nobody's yet.
    if (table.owner[nearest] === HOSTED || table.owner[nearest] === NOBODY) return false;
    return graph.adjacent
      .subarray(graph.start[nearest], graph.linkEnd[nearest])
      .every((other) => table.owner[other] !== HOSTED);
  }
}
