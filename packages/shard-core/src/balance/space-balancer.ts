import type { WorldShape } from '@kiwano/geometry';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Discovery } from '../discovery/discovery.ts';
import type { Space } from '../spaces/space.ts';
import { ROUND_MS } from './balancer.ts';
import { LoadModel, TIMINGS_MATTER_FROM } from './load.ts';
import {
  isGathering,
  largestToCut,
  linkedSlotsIn,
  type MovingParts,
  maxWhole,
  maySend,
  sendWholeSpaces,
  sliceOff,
} from './movable.ts';
import { handoverLimit } from './resizing.ts';

/** A thinner slice of a space would be all border. */
const MIN_SLICE = 8;

interface Parts extends MovingParts {
  shape: WorldShape;
  peers: Peers;
  discovery: Pick<Discovery, 'isShared' | 'sharedSpaces'>;
  id: string;
}

/**
 * Balances shards whose zones do not touch, as they host different spaces. It moves small spaces whole, gathers one
 * that has come apart, and gives a light shard its first slice of a large one. The `Balancer` goes on from there.
 */
export class SpaceBalancer {
  readonly #parts: Parts;
  #lastRoundMs = -Infinity;
  #lastHosted = 0;
  #loadChanged = false;
  /** Those that were lighter at the last round too. */
  #lighter = new Set<Peer>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Where there are spaces, any shard may give to any other, so all need each other's status. */
  hasNews(peer: Peer): boolean {
    const roundRan = this.#lastRoundMs === this.#parts.time.nowMs;
    return (roundRan && this.#loadChanged) || (this.#inUse && peer.transfersTaken !== peer.transfersAcknowledged);
  }

  run(): void {
    const { time, table, discovery } = this.#parts;
    if (time.nowMs - this.#lastRoundMs < ROUND_MS - 1 || !this.#inUse) return;
    this.#lastRoundMs = time.nowMs;
    for (const space of discovery.sharedSpaces) this.#gather(space);
    if (table.hostedCount > 0) this.#level();
    this.#loadChanged = table.hostedCount !== this.#lastHosted || time.pace.busy >= TIMINGS_MATTER_FROM;
    this.#lastHosted = table.hostedCount;
  }

  get #inUse(): boolean {
    const { table, peers } = this.#parts;
    return table.spaces.size > 1 || [...peers.values()].some(({ spaces }) => spaces.size > 0);
  }

  /** The shard with the most of a small space gets the rest. */
  #gather(space: Space): void {
    const { id, table, peers, departures } = this.#parts;
    if (!isGathering(this.#parts, space)) return;
    const shares = peers
      .hostingIn(space)
      .map((peer) => ({ peer, hosted: peer.zones.get(space.name)?.hosted ?? Infinity }));
    const [largest] = shares
      .filter(({ peer }) => !peer.status?.leaving)
      .sort((a, b) => b.hosted - a.hosted || (a.peer.id < b.peer.id ? -1 : 1));
    if (!largest || (largest.hosted - space.hostedCount || (largest.peer.id < id ? 1 : -1)) < 0) return;
    const slots = table.hostedSlotsIn(space).filter((slot) => maySend(this.#parts, slot, largest.peer));
    departures.send(
      Array.from(slots, (slot) => table.bySlot[slot]),
      largest.peer,
      'island',
    );
  }

  #level(): void {
    const parts = this.#parts;
    const own = { hosted: parts.table.hostedCount, busy: parts.time.pace.busy };
    const active = parts.peers
      .receivers()
      .flatMap((peer) => (peer.status?.hosted ? { peer, status: peer.status } : []));
    const model = new LoadModel([own, ...active.map(({ status }) => status)]);
    const loads = active
      .map(({ peer, status }) => ({ peer, load: model.load(status) }))
      .sort((a, b) => a.load - b.load);
    const { meanLoad } = model;
    const weight = model.weight(own);
    const givers = 1 + loads.filter(({ load }) => load > meanLoad).length;
    const wereLighter = this.#lighter;
    this.#lighter = new Set();
    for (const { peer, load } of loads) {
      const ownLoad = parts.table.hostedCount * weight;
      if (ownLoad - load <= 2 * model.tolerance(ownLoad)) break;
      this.#lighter.add(peer);
      if (!wereLighter.has(peer) || peer.transfersConfirmed !== peer.transfersSent) continue;
      // Small enough that several givers cannot overfill it.
      const most = Math.floor(Math.min(ownLoad - meanLoad, (meanLoad - load) / givers) / weight);
      const enough = Math.min(most, handoverLimit(own.hosted));
      if (most > 0 && sendWholeSpaces(parts, peer, { most, enough }, 'balance') === 0) this.#seed(peer, enough);
    }
  }

  #seed(peer: Peer, most: number): void {
    const { table, shape, departures } = this.#parts;
    const isLarge = ({ hostedCount }: Space): boolean => hostedCount > maxWhole(this.#parts.settings);
    const space = largestToCut(this.#parts, (space) => isLarge(space) && !peer.hostsIn(space));
    const slots = space && linkedSlotsIn(table, space);
    const count = Math.min(most, (slots?.length ?? 0) >> 1);
    if (slots && count >= MIN_SLICE)
      departures.send(sliceOff(this.#parts, slots, shape.longAxisOf(table, slots), count, peer), peer, 'balance');
  }
}
