import { type Axis, leastBy, type WorldShape } from '@kiwano/geometry';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Space } from '../spaces/space.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import type { Avatar } from '../table/avatar.ts';
import { HOSTED } from '../table/avatar-table.ts';
import { largestToCut, linkedSlotsIn, type MovingParts, sendWholeSpaces, sliceOff, sortedByPlace } from './movable.ts';
import { findFrontiers, shareOut } from './zone-shape.ts';

export interface ResizingParts extends MovingParts {
  graph: SpaceGraphs;
  shape: WorldShape;
  peers: Peers;
}

/** The most avatars to hand over in one tick, unless the shard is leaving. More would make the tick late on both sides. */
export function handoverLimit(hosted: number): number {
  return Math.max(100, Math.ceil(hosted / 40));
}

/** Twenty ticks would do, but some avatars come back or arrive meanwhile. */
const MAX_SPLIT_TICKS = 24;

/** Gives half of the avatars to an idle shard: small spaces whole, and then a large one from its far edge inwards. */
export class Split {
  readonly #to: Peer;
  readonly #begun: () => void;
  #plan: { keep: number; perTick: number } | undefined;
  #cut: { space: Space; axis: Axis } | undefined;
  #ticks = 0;

  constructor(to: Peer, begun: () => void) {
    this.#to = to;
    this.#begun = begun;
  }

  /** Returns whether there is more to do. It goes by where avatars are now, or those who moved would be left as islands. */
  step(parts: ResizingParts): boolean {
    const { table } = parts;
    const linked = table.hostedCount - table.countUnlinked(HOSTED);
    if (!this.#to.linked || this.#to.status?.leaving || linked === 0) return false;
    if (!this.#plan) this.#begun();
    this.#plan ??= { keep: Math.ceil(linked / 2), perTick: handoverLimit(linked) };
    const most = linked - this.#plan.keep;
    if (most <= 0) return false;
    const enough = Math.min(most, this.#plan.perTick);
    const sent = sendWholeSpaces(parts, this.#to, { most, enough }, 'split') || this.#sendSlice(parts, enough);
    return sent > 0 && sent < most && ++this.#ticks < MAX_SPLIT_TICKS;
  }

  #sendSlice(parts: ResizingParts, count: number): number {
    const { table, shape, departures } = parts;
    const space = this.#cut?.space.hostedCount ? this.#cut.space : largestToCut(parts);
    const slots = space && linkedSlotsIn(table, space);
    if (!space || !slots?.length) return 0;
    if (this.#cut?.space !== space) this.#cut = { space, axis: shape.longAxisOf(table, slots) };
    const avatars = sliceOff(parts, slots, this.#cut.axis, count, this.#to);
    departures.send(avatars, this.#to, 'split');
    return avatars.length;
  }
}

/** Cuts the spaces that live here alone into one run of hashes for each taker, so that their `loads` come out level. */
function dealRuns({ table, discovery }: ResizingParts, takers: Peer[], loads: Map<Peer, number>): Map<Space, Peer> {
  const alone = [...table.spaces.all()].filter((space) => !space.isDefault && !discovery.isShared(space));
  const loadOf = (peer: Peer): number => loads.get(peer) as number;
  let total = alone.reduce((sum, { hostedCount }) => sum + hostedCount, 0);
  let level = Infinity;
  for (const [index, load] of takers
    .map(loadOf)
    .sort((a, b) => a - b)
    .entries()) {
    total += load;
    level = Math.min(level, total / (index + 1));
  }
  const dealt = new Map<Space, Peer>();
  let [next, room] = [0, 0];
  for (const space of takers.length > 0 ? sortedByPlace(alone, (place) => place) : []) {
    while (next < takers.length && room <= space.hostedCount / 2) room += Math.max(0, level - loadOf(takers[next++]));
    const taker = takers[Math.max(0, next - 1)];
    room -= space.hostedCount;
    loads.set(taker, loadOf(taker) + space.hostedCount);
    dealt.set(space, taker);
  }
  return dealt;
}

/** Gives every avatar away, if any shard will have it. A drain prefers an idle shard, to keep the fleet's capacity. */
export function evacuate(parts: ResizingParts, mode: 'drain' | 'merge'): void {
  const { table, routes, departures } = parts;
  const load = ({ status, transfersSent, transfersConfirmed }: Peer): number =>
    (status?.hosted ?? 0) + transfersSent - transfersConfirmed;
  const lightestFirst = parts.peers
    .receivers()
    .filter((peer) => mode === 'drain' || load(peer) > 0)
    .sort((a, b) => load(a) - load(b));
  const [lightest] = lightestFirst;
  if (!lightest) return;
  const shares = new Map<Peer, Avatar[]>(lightestFirst.map((peer) => [peer, []]));
  const loads = new Map(lightestFirst.map((peer) => [peer, load(peer)]));
  const partners = parts.ranges.partners().filter((peer) => loads.has(peer));
  const takers = dealRuns(parts, partners, loads);
  // Any other space that touches no zone goes whole, to whichever shard is the lightest by then.
  const takerOf = (space: Space): Peer => {
    if (load(lightest) === 0) return lightest;
    if (!takers.has(space)) {
      const taker = leastBy(lightestFirst, (peer) => loads.get(peer) as number) as Peer;
      loads.set(taker, (loads.get(taker) as number) + space.hostedCount);
      takers.set(space, taker);
    }
    return takers.get(space) as Peer;
  };
  const frontiers = findFrontiers(parts, load(lightest) === 0 ? [] : lightestFirst);
  for (const [nearest, slots] of shareOut(parts, frontiers, takerOf)) {
    for (const slot of slots) {
      const route = routes.of(slot);
      const able = nearest.canHost(route) ? nearest : lightestFirst.find((peer) => peer.canHost(route));
      // A shard that is about to exit cannot be choosy.
      if (able || mode === 'drain') shares.get(able ?? nearest)?.push(table.bySlot[slot]);
    }
  }
  for (const [peer, avatars] of shares) departures.send(avatars, peer, 'drain');
}
