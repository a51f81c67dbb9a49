import type { Point, Space } from '@kiwano/geometry';
import type { Avatar } from './avatar.ts';
import { Change, HOSTED, NOBODY } from './avatar-table.ts';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
import { slotOf } from './views/entry.ts';

/** From where a slot was at the last tick. */
function squaredWay({ table, space }: ShardState, slot: number, x: number, y: number): number {
  return space.squaredDistance(table.shownX[slot], table.shownY[slot], x, y);
}

function isPerformer({ table, stage }: ShardState, slot: number): boolean {
  return stage.occupied && table.bySlot[slot].featured === true;
}

/** Whether a move is longer than the way to the farthest in the mover's view. Performers do not count. */
function clearsView(shard: ShardState, { slot, hosting }: Avatar, squaredStep: number): boolean {
  if (hosting?.inherited)
    return hosting.inherited.sightings.every(
      ({ id, x, y }) => squaredWay(shard, slot, x, y) < squaredStep || shard.table.get(id)?.featured,
    );
  const { entries } = shard.views;
  const { viewStart, viewLength, shownX, shownY } = shard.table;
  for (let at = viewStart[slot], end = at + viewLength[slot]; at < end; at++) {
    const other = slotOf(entries[at]);
    if (squaredWay(shard, slot, shownX[other], shownY[other]) >= squaredStep && !isPerformer(shard, other))
      return false;
  }
  return true;
}

/** Whether the known point nearest to `landing`, and all around that one, belong to other shards. */
function landsAbroad(shard: ShardState, landing: Point, from: number): boolean {
  const { graph, table } = shard;
  const nearest = graph.nearest((slot) => squaredWay(shard, slot, landing.x, landing.y), from);
  // A lost shard's zone is nobody's yet.
  if (table.owner[nearest] === HOSTED || table.owner[nearest] === NOBODY) return false;
  return graph.adjacent
    .subarray(graph.start[nearest], graph.linkEnd[nearest])
    .every((slot) => table.owner[slot] !== HOSTED);
}

/** The shard whose outline is nearest, or the tightest of those that cover the point. */
function aim(space: Space, receivers: Peer[], landing: Point): Peer | undefined {
  let best: Peer | undefined;
  let least = Infinity;
  for (const peer of receivers) {
    if (!peer.outline) continue;
    const score = space.distanceToOutline(peer.outline, landing) || -1 / (1 + peer.outline.area());
    if (score < least) [best, least] = [peer, score];
  }
  return best;
}

/**
 * Looks at those who moved or were inserted since the last call, before they are triangulated. A teleport is
 * marked, which ends its lingering. One who lands in another zone goes straight there, or it would draw long
 * false edges across this one.
 */
export function settleArrivals(shard: ShardState): void {
  const { table, graph, views, movers, newcomers } = shard;
  const mayRoute = shard.peers.size > 0 && shard.graphIsUsable && !graph.isEmpty;
  let receivers: Peer[] | undefined;
  const route = (avatar: Avatar, from: number): void => {
    const landing = { x: table.x[avatar.slot], y: table.y[avatar.slot] };
    if (!landsAbroad(shard, landing, from)) return;
    receivers ??= shard.receivers();
    const able = receivers.filter((peer) => peer.canHost(shard.routes.of(avatar.slot)));
    const peer = aim(shard.space, able, landing);
    if (peer) shard.departures.send([avatar], peer, 'teleport');
  };

  for (const avatar of movers) {
    if (!avatar.hosting) continue;
    const { slot } = avatar;
    const squaredStep = squaredWay(shard, slot, table.x[slot], table.y[slot]);
    // Nearly every step is shorter than the way to any one neighbor.
    const first = views.firstOf(slot);
    if (
      squaredStep === 0 ||
      (first >= 0 &&
        !isPerformer(shard, first) &&
        squaredStep <= squaredWay(shard, slot, table.shownX[first], table.shownY[first]))
    )
      continue;
    if (!(table.changes[slot] & Change.jumped) && clearsView(shard, avatar, squaredStep)) {
      avatar.jumps++;
      table.mark(slot, Change.jumped);
      if (first >= 0) table.disorder++;
    }
    // One who has just been handed over is not in the graph as hosted yet, and would seem to stand abroad.
    if (avatar.hosting.inherited && !(table.changes[slot] & Change.jumped)) continue;
    if (mayRoute) route(avatar, table.needsCatchUp[slot] ? graph.anySlot : slot);
  }
  if (mayRoute) for (const avatar of newcomers) if (avatar.hosting) route(avatar, graph.anySlot);
  movers.length = newcomers.length = 0;
}
