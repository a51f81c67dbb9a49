import { walkToNearest } from '@kiwano/geometry';
import type { Peer } from '../border/peer.ts';
import type { Space } from '../spaces/space.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';

interface Parts {
  table: AvatarTable;
  graph: SpaceGraphs;
}

/** For each of `peers` whose zone touches this one, its frontier: the hosted slots that have a link to its avatars. */
export function findFrontiers({ table, graph }: Parts, peers: Peer[]): Map<Peer, number[]> {
  const { owner } = table;
  const { start, linkEnd, adjacent } = graph;
  const frontiers: Set<number>[] = [];
  for (let slot = 0; slot < graph.size; slot++) {
    if (owner[slot] <= HOSTED) continue;
    for (let edge = start[slot]; edge < linkEnd[slot]; edge++) {
      if (owner[adjacent[edge]] !== HOSTED) continue;
      frontiers[owner[slot]] ??= new Set();
      frontiers[owner[slot]].add(adjacent[edge]);
    }
  }
  return new Map(peers.filter(({ index }) => frontiers[index]).map((peer) => [peer, [...frontiers[peer.index]]]));
}

export interface Island {
  slots: number[];
  /** The peer with the longest frontier on it. */
  surroundedBy: Peer;
}

/** The pieces of the zone that no path over hosted avatars joins to the largest piece in their space. */
export function findIslands({ table, graph }: Parts, frontiers: Map<Peer, number[]>): Island[] {
  const { owner } = table;
  const { start, adjacent, size } = graph;
  const pieceOf = new Int32Array(size).fill(-1);
  const order = new Int32Array(size);
  const pieces: Int32Array[] = [];
  for (let seed = 0, end = 0; seed < size; seed++) {
    if (owner[seed] !== HOSTED || pieceOf[seed] >= 0) continue;
    const begin = end;
    pieceOf[seed] = pieces.length;
    order[end++] = seed;
    for (let head = begin; head < end; head++) {
      for (let edge = start[order[head]]; edge < start[order[head] + 1]; edge++) {
        const other = adjacent[edge];
        if (owner[other] !== HOSTED || pieceOf[other] >= 0) continue;
        pieceOf[other] = pieces.length;
        order[end++] = other;
      }
    }
    pieces.push(order.subarray(begin, end));
  }
  if (pieces.length < 2) return [];

  const longest = new Map<number, { peer: Peer; length: number }>();
  for (const [peer, frontier] of frontiers) {
    const lengths = new Map<number, number>();
    for (const slot of frontier) lengths.set(pieceOf[slot], (lengths.get(pieceOf[slot]) ?? 0) + 1);
    for (const [piece, length] of lengths)
      if (length > (longest.get(piece)?.length ?? 0)) longest.set(piece, { peer, length });
  }
  const largest = new Map<number, number>();
  for (const piece of longest.size > 0 ? pieces.keys() : []) {
    const space = table.space[pieces[piece][0]];
    if (pieces[piece].length > (pieces[largest.get(space) ?? -1]?.length ?? 0)) largest.set(space, piece);
  }
  for (const piece of largest.values()) longest.delete(piece);
  return [...longest].map(([piece, { peer }]) => ({ slots: [...pieces[piece]], surroundedBy: peer }));
}

/** Shares the whole zone out: each hosted slot goes to the peer whose frontier is the fewest edges away. */
export function shareOut(
  { table, graph }: Parts,
  frontiers: Map<Peer, number[]>,
  fallback: (space: Space) => Peer,
): Map<Peer, number[]> {
  const takers = new Map<number, Peer>();
  for (const [peer, frontier] of frontiers) for (const slot of frontier) takers.set(slot, peer);
  // A Map's iterator also visits what is added meanwhile, which makes this a breadth-first search.
  for (const [slot, peer] of takers) {
    for (const other of graph.adjacent.subarray(graph.start[slot], graph.start[slot + 1])) {
      if (table.owner[other] === HOSTED && !takers.has(other)) takers.set(other, peer);
    }
  }
  const shares = new Map<Peer, number[]>();
  for (const slot of table.hostedSlots()) {
    const { space, unlinked } = table.bySlot[slot];
    // An unlinked avatar has the view of the one nearest to it, which only that one's host can compute.
    const leader =
      unlinked && space.anySlot >= 0
        ? walkToNearest(graph, (other) => graph.metric.squaredLength(slot, other), space.anySlot)
        : slot;
    const taker = takers.get(leader) ?? fallback(space);
    const share = shares.get(taker) ?? [];
    shares.set(taker, share);
    share.push(slot);
  }
  return shares;
}
