import type { WorldShape } from '@kiwano/geometry';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Discovery } from '../discovery/discovery.ts';
import type { Space } from '../spaces/space.ts';
import { ROUND_MS } from './balancer.ts';
import { LoadModel, type Measured, TIMINGS_MATTER_FROM } from './load.ts';
import {
  isGathering,
  isWhole,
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

/** Shards other than partners hear of a new load in turn, so many after each round. */
const OTHERS_PER_ROUND = 2;

interface Parts extends MovingParts {
  shape: WorldShape;
  peers: Peers;
  discovery: Pick<Discovery, 'isShared' | 'sharedSpaces'>;
  id: string;
}

/** Of a shard that has a range. */
const statusOf = ({ status }: Peer): Measured => status as Measured;

/**
 * Balances shards whose zones do not touch, as they host different spaces. It moves small spaces whole, gathers one
 * that has come apart, and gives a light shard its first slice of a large one. The `Balancer` goes on from there.
 * It also returns small spaces to their keepers once the ranges have moved far from them.
 */
export class SpaceBalancer {
  readonly #parts: Parts;
  #lastRoundMs = -Infinity;
  /** The count of avatars that each peer was last told of here, and when. */
  readonly #told = new WeakMap<Peer, { hosted: number; atMs: number }>();
  /** Those that get the status after this round. */
  #due = new Set<Peer>();
  /** Those that were lighter at the last round too. */
  #lighter = new Set<Peer>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether the peer needs this shard's status now: it is due after a round, or waits to hear that a transfer arrived. */
  hasNews(peer: Peer): boolean {
    const roundRan = this.#lastRoundMs === this.#parts.time.nowMs;
    return (roundRan && this.#due.has(peer)) || (peer.transfersTaken !== peer.transfersAcknowledged && this.#inUse);
  }

  run(): void {
    const { time, table, ranges, discovery } = this.#parts;
    if (time.nowMs - this.#lastRoundMs < ROUND_MS - 1 || !this.#inUse) return;
    this.#lastRoundMs = time.nowMs;
    for (const space of discovery.sharedSpaces) this.#gather(space);
    const partners = ranges.partners();
    const { hostedCount } = table;
    if (hostedCount > 0) {
      const own = { hosted: hostedCount, busy: time.pace.busy };
      const model = new LoadModel([own, ...partners.map(statusOf)]);
      this.#level(partners, model, own);
      if (table.hostedCount === hostedCount) this.#returnStrays(model, own);
    }
    this.#chooseDue(partners);
  }

  get #inUse(): boolean {
    const { table, peers } = this.#parts;
    return table.spaces.size > 1 || [...peers.values()].some(({ status }) => status?.elsewhere);
  }

  #chooseDue(partners: Peer[]): void {
    const { time, table, peers } = this.#parts;
    const isBehind = (peer: Peer): boolean => this.#told.get(peer)?.hosted !== table.hostedCount;
    const others = [...peers.values()]
      .filter((peer) => isBehind(peer) && !partners.includes(peer))
      .sort((a, b) => (this.#told.get(a)?.atMs ?? 0) - (this.#told.get(b)?.atMs ?? 0));
    this.#due = new Set([
      ...(time.pace.busy >= TIMINGS_MATTER_FROM ? partners : partners.filter(isBehind)),
      ...others.slice(0, OTHERS_PER_ROUND),
    ]);
    for (const peer of this.#due) this.#told.set(peer, { hosted: table.hostedCount, atMs: time.nowMs });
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

  #level(partners: Peer[], model: LoadModel, own: Measured): void {
    const parts = this.#parts;
    const loads = partners.map((peer) => ({ peer, load: model.load(statusOf(peer)) })).sort((a, b) => a.load - b.load);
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

  /**
   * To one keeper per round, and only so many that no load strays far enough from the mean to be leveled again.
   * A keeper's status may be old, but a new one confirms each transfer.
   */
  #returnStrays(model: LoadModel, own: Measured): void {
    const parts = this.#parts;
    const slack = model.tolerance(model.meanLoad) / 2;
    const spare = model.load(own) - (model.meanLoad - slack);
    const byKeeper = new Map<Peer, Space[]>();
    for (const space of spare >= 1 ? parts.ranges.strays(parts.table.spaces.all()) : []) {
      if (space.hostedCount === 0 || !isWhole(parts, space)) continue;
      const keeper = parts.ranges.keeperOf(space.name) as Peer;
      if (!byKeeper.get(keeper)?.push(space)) byKeeper.set(keeper, [space]);
    }
    for (const [keeper, spaces] of byKeeper) {
      // Half, as another shard may be doing the same.
      const room = (model.meanLoad + slack - model.load(statusOf(keeper))) / 2;
      const most = Math.floor(Math.min(spare, room) / model.weight(own));
      if (most <= 0 || keeper.transfersConfirmed !== keeper.transfersSent) continue;
      const enough = Math.min(most, handoverLimit(own.hosted));
      if (sendWholeSpaces(parts, keeper, { most, enough }, 'balance', spaces) > 0) return;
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
