import { type Point, type Points, squaredDistance, squaredDistanceTo } from '@kiwano/geometry';
import type { Avatar } from './avatar.ts';
import { Change, HOSTED, NOBODY } from './avatar-table.ts';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
import { slotOf } from './views/entry.ts';

/** Whether a move is longer than the way to the farthest in the mover's view. */
function clearsView({ table, views }: ShardState, shown: Points, avatar: Avatar, squaredStep: number): boolean {
  const { slot, hosting } = avatar;
  if (hosting?.inherited)
    return hosting.inherited.sightings.every((seen) => squaredDistanceTo(shown, slot, seen) < squaredStep);
  const { entries } = views;
  for (let at = table.viewStart[slot], end = at + table.viewLength[slot]; at < end; at++)
    if (squaredDistance(shown, slot, slotOf(entries[at])) >= squaredStep) return false;
  return true;
}

/** Whether the known point nearest to `landing`, and all around that one, belong to other shards. */
function landsAbroad({ graph, table }: ShardState, shown: Points, landing: Point, from: number): boolean {
  const nearest = graph.nearest(shown, landing, from);
  // A lost shard's zone is nobody's yet.
  if (table.owner[nearest] === HOSTED || table.owner[nearest] === NOBODY) return false;
  return graph.adjacent
    .subarray(graph.start[nearest], graph.linkEnd[nearest])
    .every((slot) => table.owner[slot] !== HOSTED);
}

/** The shard whose outline is nearest, or the tightest of those that cover the point. */
function aim(receivers: Peer[], landing: Point): Peer | undefined {
  let best: Peer | undefined;
  let least = Infinity;
  for (const peer of receivers) {
    if (!peer.outline) continue;
    const score = peer.outline.distanceTo(landing) || -1 / (1 + peer.outline.area());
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
  const shown: Points = { x: table.shownX, y: table.shownY, size: table.size };
  const mayRoute = shard.peers.size > 0 && shard.graphIsUsable;
  let receivers: Peer[] | undefined;
  const route = (avatar: Avatar, from: number): void => {
    const landing = { x: table.x[avatar.slot], y: table.y[avatar.slot] };
    if (!landsAbroad(shard, shown, landing, from)) return;
    receivers ??= shard.receivers();
    const peer = aim(receivers, landing);
    if (peer) shard.departures.send([avatar], peer, 'teleport');
  };

  for (const avatar of movers) {
    if (!avatar.hosting) continue;
    const { slot } = avatar;
    const squaredStep = (table.x[slot] - shown.x[slot]) ** 2 + (table.y[slot] - shown.y[slot]) ** 2;
    // Nearly every step is shorter than the way to any one neighbor.
    const first = views.firstOf(slot);
    if (squaredStep === 0 || (first >= 0 && squaredStep <= squaredDistance(shown, slot, first))) continue;
    if (!(table.changes[slot] & Change.jumped) && clearsView(shard, shown, avatar, squaredStep)) {
      avatar.jumps++;
      table.mark(slot, Change.jumped);
      if (first >= 0) table.disorder++;
    }
    // One who has just been handed over is not in the graph as hosted yet, and would seem to stand abroad.
    if (avatar.hosting.inherited && !(table.changes[slot] & Change.jumped)) continue;
    if (mayRoute) route(avatar, table.needsCatchUp[slot] ? graph.hull[0] : slot);
  }
  if (mayRoute) for (const avatar of newcomers) if (avatar.hosting) route(avatar, graph.hull[0]);
  movers.length = newcomers.length = 0;
}
