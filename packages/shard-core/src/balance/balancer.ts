import type { WorldShape } from '@kiwano/geometry';
import type { ShardStatus } from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import FlatQueue from 'flatqueue';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Discovery } from '../discovery/discovery.ts';
import type { ProxyRoutes } from '../hosting/proxy-routes.ts';
import type { ShardSettings } from '../settings.ts';
import type { SpaceGraphs } from '../spaces/space-graphs.ts';
import { type AvatarTable, HOSTED } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { Departures } from '../transfer/departures.ts';
import { ageOf, slotOf } from '../views/entry.ts';
import type { Views } from '../views/views.ts';
import { LoadModel, type Measured } from './load.ts';
import { isGathering, maySend } from './movable.ts';
import { handoverLimit } from './resizing.ts';
import { findFrontiers, findIslands } from './zone-shape.ts';

/** Long enough for both sides to see the effect of the last round. */
export const ROUND_MS = 500;

/** Most islands are one avatar that an edge flip has cut off for a moment, so they are looked for less often. */
const ISLAND_ROUNDS = 4;

/**
 * Tidying and balancing can undo each other, so each rule leaves an avatar alone once it has been handed over this
 * often since it last moved. A still crowd then comes to rest whatever its shape.
 */
const MAX_CORRECTIONS = { majority: 2, island: 3 };

interface Parts {
  settings: ShardSettings;
  discovery: Pick<Discovery, 'sharedSpaces'>;
  time: ShardTime;
  table: AvatarTable;
  shape: WorldShape;
  graph: SpaceGraphs;
  views: Views;
  peers: Peers;
  routes: ProxyRoutes;
  departures: Departures;
}

/** Decides which avatars would be better off on an adjacent shard, and sends them there. */
export class Balancer {
  adjacentZones = 0;
  readonly #parts: Parts;
  #lastRoundMs = -Infinity;
  #rounds = 0;
  #lastHosted = 0;
  /** How much lighter each peer was at the last look. */
  readonly #lastGaps = new WeakMap<Peer, number>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether the peer needs this shard's status now: a round has just run, or it waits to hear that a transfer arrived. */
  hasNews(peer: Peer): boolean {
    return this.#lastRoundMs === this.#parts.time.nowMs || peer.transfersTaken !== peer.transfersAcknowledged;
  }

  run(): void {
    const parts = this.#parts;
    invariant(parts.time.phase === 'transfers', 'balancing reads the graph and the views of this tick');
    if (parts.peers.size === 0 || parts.time.nowMs - this.#lastRoundMs < ROUND_MS - 1) return;
    this.#lastRoundMs = parts.time.nowMs;
    const [before, { hosted }] = [this.#lastHosted, this.#own];
    this.#lastHosted = hosted;
    // A zone that is still arriving by a split is a thin slice, and tidying would scatter it.
    if (hosted === 0 || hosted - before >= Math.max(handoverLimit(hosted), hosted / 8)) return;
    const others = [...parts.peers.values()].flatMap((peer) => this.#statusOf(peer) ?? []);
    const model = new LoadModel([this.#own, ...others.filter(({ leaving }) => !leaving)]);
    // Strays can wait for every other round, and more of them then share a transfer.
    const tidying = this.#rounds++ % 2 === 0;
    if (!tidying && !this.#outweighsAPeer(model)) return;
    const frontiers = this.#frontiers();
    this.adjacentZones = frontiers.size;
    if (frontiers.size === 0) return;

    // A few avatars see nearly everyone, and would all end up on one shard.
    const floor = Math.max(1, model.meanLoad / 2);
    const gained = new Map<Peer, number>();
    const tidy = (slots: number[], to: Peer, reason: 'majority' | 'island'): void => {
      const avatars = slots.map((slot) => parts.table.bySlot[slot]);
      for (const slot of slots) parts.table.corrections[slot]++;
      gained.set(to, (gained.get(to) ?? 0) + slots.length);
      parts.departures.send(avatars, to, reason);
    };

    if (this.#rounds % ISLAND_ROUNDS === 1) {
      for (const { slots, surroundedBy } of findIslands(parts, frontiers)) {
        const free = slots.filter((slot) => this.#mayCorrect(slot, surroundedBy, 'island'));
        if (this.#own.hosted - free.length >= floor) tidy(free, surroundedBy, 'island');
      }
    }
    for (const [peer, frontier] of tidying ? frontiers : []) {
      const strays = frontier.filter((slot) => this.#mayCorrect(slot, peer, 'majority') && this.#belongsTo(slot, peer));
      tidy(strays.slice(0, Math.max(0, Math.floor(this.#own.hosted - floor))), peer, 'majority');
    }
    this.#level(frontiers, model, gained);
  }

  /** Without the spaces that the `SpaceBalancer` gathers, or each would undo the other's transfers for ever. */
  #frontiers(): Map<Peer, number[]> {
    const parts = this.#parts;
    const frontiers = findFrontiers(parts, parts.peers.receivers());
    const gathering = new Set([...parts.discovery.sharedSpaces].filter((space) => isGathering(parts, space)));
    for (const [peer, frontier] of gathering.size > 0 ? frontiers : []) {
      const rest = frontier.filter((slot) => !gathering.has(parts.table.bySlot[slot].space));
      if (rest.length > 0) frontiers.set(peer, rest);
      else frontiers.delete(peer);
    }
    return frontiers;
  }

  // The unlinked are no load. They follow their crowd, and would tip the balance back.
  get #own(): Measured {
    const { table } = this.#parts;
    const { pace } = this.#parts.time;
    return { hosted: table.hostedCount - table.countUnlinked(HOSTED), busy: pace.busy };
  }

  /** Undefined unless the peer has a zone. */
  #statusOf({ status, index }: Peer): ShardStatus | undefined {
    const hosted = (status?.hosted ?? 0) - this.#parts.table.countUnlinked(index);
    return status && hosted > 0 ? { ...status, hosted } : undefined;
  }

  #outweighsAPeer(model: LoadModel): boolean {
    const ownLoad = model.load(this.#own);
    return [...this.#parts.peers.values()].some((peer) => {
      const status = peer.bordering && this.#statusOf(peer);
      return status && ownLoad - model.load(status) > model.tolerance(ownLoad);
    });
  }

  /** Diffusion: each lighter neighbor gets a share of the difference, small enough that several givers cannot overfill it. */
  #level(frontiers: Map<Peer, number[]>, model: LoadModel, gained: Map<Peer, number>): void {
    const { table, departures } = this.#parts;
    const weight = model.weight(this.#own);
    const lightestFirst = [...frontiers.keys()]
      .filter((peer) => this.#statusOf(peer) && peer.transfersConfirmed === peer.transfersSent)
      .map((peer) => ({ peer, status: this.#statusOf(peer) as ShardStatus }))
      .map(({ peer, status }) => ({ peer, status, load: model.load(status) + (gained.get(peer) ?? 0) }))
      .sort((a, b) => a.load - b.load);
    for (const { peer, status, load } of lightestFirst) {
      const ownLoad = this.#own.hosted * weight;
      // Tick times are noisy, so only a gap that has lasted two rounds counts.
      const gap = Math.min(ownLoad - load, this.#lastGaps.get(peer) ?? 0);
      this.#lastGaps.set(peer, ownLoad - load);
      if (gap <= model.tolerance(ownLoad)) continue;
      const share = gap / (weight + model.weight(status) * Math.max(1, status.adjacentZones));
      const slots = this.#nearestTo(
        peer,
        frontiers.get(peer) as number[],
        Math.min(Math.ceil(share), this.#own.hosted >> 1, handoverLimit(table.hostedCount)),
      );
      const avatars = slots.map((slot) => table.bySlot[slot]);
      for (const slot of slots) table.corrections[slot] = Math.max(table.corrections[slot], MAX_CORRECTIONS.majority);
      departures.send(avatars, peer, 'balance');
    }
  }

  /** Grows a patch inwards from the frontier, nearest to the receiver's barycenter first, so that it stays in one piece. */
  #nearestTo(peer: Peer, frontier: number[], count: number): number[] {
    const { table, graph, shape } = this.#parts;
    const queue = new FlatQueue<number>();
    const offered = new Set<number>();
    const offer = (slot: number): void => {
      if (offered.has(slot) || !maySend(this.#parts, slot, peer)) return;
      const center = peer.centerOf(table.bySlot[slot].space);
      offered.add(slot);
      if (center) queue.push(slot, shape.squaredDistance(table.x[slot], table.y[slot], center.x, center.y));
    };
    frontier.forEach(offer);
    const patch: number[] = [];
    while (patch.length < count && queue.length > 0) {
      const slot = queue.pop() as number;
      patch.push(slot);
      graph.adjacent.subarray(graph.start[slot], graph.linkEnd[slot]).forEach(offer);
    }
    return patch;
  }

  /** Whether the peer hosts over two thirds of the avatar's neighbors. */
  #belongsTo(slot: number, peer: Peer): boolean {
    const { table, graph, views } = this.#parts;
    const entries = views.entriesOf(slot);
    let [neighbors, theirs] = [0, 0];
    for (let i = 0; i < entries.length; i++) {
      if (ageOf(entries[i]) > 0 || !graph.hasEdges(slotOf(entries[i]))) continue;
      neighbors++;
      if (table.owner[slotOf(entries[i])] === peer.index) theirs++;
    }
    return 3 * theirs > 2 * neighbors;
  }

  #mayCorrect(slot: number, to: Peer, rule: keyof typeof MAX_CORRECTIONS): boolean {
    return maySend(this.#parts, slot, to) && this.#parts.table.corrections[slot] < MAX_CORRECTIONS[rule];
  }
}
