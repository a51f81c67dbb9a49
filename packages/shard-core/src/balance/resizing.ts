import type { Axis, DelaunayGraph, WorldShape } from '@kiwano/geometry';
import FlatQueue from 'flatqueue';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { Departures } from '../transfer/departures.ts';
import { findFrontiers, shareOut } from './zone-shape.ts';

interface Parts {
  table: AvatarTable;
  graph: DelaunayGraph;
  shape: WorldShape;
  peers: Peers;
  routes: ProxyRoutes;
  departures: Departures;
}

/** The most avatars to hand over in one tick, unless the shard is leaving. More would make the tick late on both sides. */
export function handoverLimit(hosted: number): number {
  return Math.max(100, Math.ceil(hosted / 40));
}

/** Twenty ticks would do, but some avatars come back or arrive meanwhile. */
const MAX_SPLIT_TICKS = 24;

/** Gives half of the zone to an idle shard, from its far edge inwards. */
export class Split {
  readonly #to: Peer;
  readonly #begun: () => void;
  #plan: { axis: Axis; keep: number; perTick: number } | undefined;
  #ticks = 0;

  constructor(to: Peer, begun: () => void) {
    this.#to = to;
    this.#begun = begun;
  }

  /** Returns whether there is more to do. It goes by where avatars are now, or those who moved would be left as islands. */
  step(parts: Parts): boolean {
    const { table, shape, departures } = parts;
    // The unlinked follow their crowd by themselves.
    const zone = table.hostedSlots().filter((slot) => !table.bySlot[slot].unlinked);
    if (!this.#to.linked || this.#to.status?.leaving || zone.length === 0) return false;
    if (!this.#plan) this.#begun();
    this.#plan ??= {
      axis: shape.longAxisOf(table, zone),
      keep: Math.ceil(zone.length / 2),
      perTick: handoverLimit(zone.length),
    };
    const { axis, keep, perTick } = this.#plan;
    const farthest = new FlatQueue<number>();
    for (const slot of zone)
      if (this.#to.canHost(parts.routes.of(slot))) farthest.push(slot, axis(table.x[slot], table.y[slot]));
    const length = Math.max(0, Math.min(perTick, zone.length - keep, farthest.length));
    departures.send(
      Array.from({ length }, () => table.bySlot[farthest.pop() as number]),
      this.#to,
      'split',
    );
    return farthest.length > 0 && zone.length - length > keep && ++this.#ticks < MAX_SPLIT_TICKS;
  }
}

/** Gives every avatar away, if any shard will have it. A drain prefers an idle shard, to keep the fleet's capacity. */
export function evacuate(parts: Parts, mode: 'drain' | 'merge'): void {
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
  for (const [nearest, slots] of shareOut(
    parts,
    findFrontiers(parts, load(lightest) === 0 ? [] : lightestFirst),
    lightest,
  )) {
    for (const slot of slots) {
      const route = routes.of(slot);
      const able = nearest.canHost(route) ? nearest : lightestFirst.find((peer) => peer.canHost(route));
      // A shard that is about to exit cannot be choosy.
      if (able || mode === 'drain') shares.get(able ?? nearest)?.push(table.bySlot[slot]);
    }
  }
  for (const [peer, avatars] of shares) departures.send(avatars, peer, 'drain');
}
