import type { Points } from '@kiwano/geometry';
import {
  type CallHandler,
  type InputBatch,
  type PeerPacket,
  type ProxyToShard,
  type ShardStatus,
  type ShardToShard,
  stampOf,
} from '@kiwano/rpc/messages';
import { invariant } from '@kiwano/runtime/pure';
import { assemble, type FeatureHooks } from './assemble.ts';
import type { Peer } from './border/peer.ts';
import type { ShardFeatureFactory } from './feature.ts';
import { checkInvariants } from './invariants.ts';
import type { ShardOutput } from './output.ts';
import type { ShardSettings } from './settings.ts';
import { ShardFeatures } from './shard-features.ts';
import type { ShardSummary } from './summary.ts';
import type { Avatar } from './table/avatar.ts';
import { type Pace, TICK_PHASES, type TickPhase } from './time.ts';
import { adopt } from './transfer/adopt.ts';

/** A longer pause is a stall, and says nothing of the pace to come. */
const SLOWEST_TICK_MS = 1000;

/** What the phases of one tick share. */
interface Tick {
  unixMs: number;
  elapsedTicks: number;
  anyChange: boolean;
  viewsWereStale: boolean;
}

/**
 * A shard as a state machine: messages and ticks go in, and messages come out through `ShardOutput`.
 * The caller owns the network and the clock. A link delivers in order until it is reported down, and
 * what was in flight then is lost.
 */
export class Shard {
  readonly #parts: ReturnType<typeof assemble>;
  readonly #features: ShardFeatures;
  readonly #output: ShardOutput;
  #lastTickMs = -Infinity;
  #wasEmpty = false;
  /** What proxies sent after peers were told the positions for the coming tick. */
  #heldBatches: [proxy: string, batch: InputBatch][] | undefined;
  #drainStartMs = Infinity;

  constructor(id: string, settings: ShardSettings, output: ShardOutput, features: readonly ShardFeatureFactory[] = []) {
    const hooks: FeatureHooks = {
      viewRules: [],
      viewSink: undefined,
      borderSlots: (peer) => this.#features.all.flatMap((feature) => feature.borderSlots?.(peer) ?? []),
      renumber: (newSlots) => {
        for (const feature of this.#features.all) feature.renumber?.(newSlots);
      },
    };
    const drop = ({ proxy, session }: Avatar): void => {
      const drops = [{ session, successor: '', successorInsertion: 0 }];
      this.#takeBatch(proxy, { inserts: [], inputs: new Uint8Array(0), drops });
    };
    this.#output = output;
    this.#parts = assemble(id, settings, output, hooks);
    this.#features = new ShardFeatures(
      features,
      { ...this.#parts, viewRules: hooks.viewRules, summary: () => this.summary(), drop },
      output,
    );
    for (const { viewRule, viewSink } of this.#features.all) {
      if (viewRule) hooks.viewRules.push(viewRule);
      invariant(!viewSink || !hooks.viewSink, 'one feature takes the views that go to sinks');
      hooks.viewSink ??= viewSink;
    }
  }

  /** The features' answers to other roles. */
  get calls(): CallHandler[] {
    return this.#features.calls;
  }

  peerUp(id: string, nowMs: number): void {
    const { peers, relay, outBorder, discovery } = this.#at(nowMs);
    const peer = peers.add(id);
    relay.tell(peer);
    peer.tell(this.#status());
    outBorder.link(peer);
    discovery.link(peer);
    for (const feature of this.#features.all) feature.peerUp?.(id);
  }

  peerDown(id: string, nowMs: number): void {
    const { peers, outBorder, discovery, fences } = this.#at(nowMs);
    const peer = peers.get(id) as Peer;
    peer.linked = false;
    peers.delete(id);
    outBorder.unlink(peer);
    discovery.noteLoss(peer);
    fences.forget(id);
    for (const feature of this.#features.all) feature.peerDown?.(id);
    this.#announceSpaces();
  }

  proxyUp(id: string, nowMs: number): void {
    this.#at(nowMs).routes.link(id);
    for (const feature of this.#features.all) feature.proxyUp?.(id);
  }

  proxyDown(id: string, nowMs: number): void {
    const { routes, relay } = this.#at(nowMs);
    this.#applyHeldBatches();
    routes.unlink(id);
    relay.setHome(id, false, false);
    for (const feature of this.#features.all) feature.proxyDown?.(id);
  }

  fromPeer(id: string, { body }: ShardToShard, nowMs: number): void {
    const peer = this.#at(nowMs).peers.get(id) as Peer;
    if (body?.$case === 'packet') this.#takePacket(peer, body.value);
    else if (body?.$case === 'relayed') this.#parts.relay.receive(body.value);
    else if (body) this.#features.named(body.value.feature)?.fromPeer?.(peer, body.value.payload);
  }

  fromProxy(id: string, { body }: ProxyToShard, nowMs: number): void {
    const { routes, relay } = this.#at(nowMs);
    routes.use(id);
    if (body?.$case === 'batch') this.#takeBatch(id, body.value);
    else if (body?.$case === 'note') {
      routes.note(id, body.value);
      relay.setHome(id, body.value.home, true);
    } else if (body) this.#features.named(body.value.feature)?.fromProxy?.(id, body.value.payload);
    if (this.#parts.inputs.travelers.length > 0) this.#passOnTravelers();
  }

  /**
   * Call shortly before each tick or beat, which is due at `dueMs` on every shard: peers then compute theirs from the same
   * positions. Messages wait for a tick, since a beat has no states.
   */
  publish(nowMs: number, dueMs?: number, forBeat: boolean = false): void {
    const { announcer, routes, peers, fences } = this.#at(nowMs);
    this.#applyHeldBatches();
    this.#findTeleports();
    const anyMail = !forBeat && fences.set();
    announcer.flush(dueMs);
    routes.flushMail();
    if (anyMail || [...peers.values()].some(({ bordering }) => bordering)) this.#heldBatches = [];
  }

  /** Whether a lively border's positions for this tick are still to come. A tick without them has some views wrong. */
  awaitsPositions(dueMs: number): boolean {
    const { peers, settings } = this.#parts;
    const recentMs = dueMs - 1500 / settings.tickHz;
    for (const { publication } of peers.values())
      if (publication?.lively && publication.dueMs < dueMs && publication.dueMs > recentMs) return true;
    return false;
  }

  /** Sends positions alone. Call between ticks, each time after `publish`, as often as `beatsPerTick` leaves room for. */
  beat(nowMs: number, unixMs: number): void {
    const { table, departures, announcer, viewUpdater, routes } = this.#at(nowMs);
    table.nowStamp = stampOf(unixMs);
    table.nowMs = nowMs;
    this.#findTeleports();
    if (departures.pending) announcer.flush();
    viewUpdater.beat();
    routes.flush(unixMs, this.#status());
    this.#applyHeldBatches();
  }

  tick(nowMs: number, unixMs: number, pace: Pace): void {
    const { time, table, settings } = this.#at(nowMs);
    table.nowStamp = stampOf(unixMs);
    table.nowMs = nowMs;
    // An empty shard may have rested, which says nothing of its pace, or of those who have come meanwhile.
    const elapsedTicks = this.#wasEmpty
      ? 1
      : Math.max(1, Math.round(((nowMs - this.#lastTickMs) * settings.tickHz) / 1000));
    time.tickMs = Math.min((elapsedTicks * 1000) / settings.tickHz, SLOWEST_TICK_MS);
    time.pace = pace;
    this.#lastTickMs = nowMs;

    const tick = { unixMs, elapsedTicks, anyChange: false, viewsWereStale: false };
    for (const phase of TICK_PHASES) {
      time.phase = phase;
      this.#phases[phase](tick);
      this.#output.phaseDone?.(phase);
    }
    time.phase = undefined;
    this.#applyHeldBatches();
    this.#wasEmpty = this.empty;
  }

  /** Returns whether the order is accepted. */
  split(to: string): boolean {
    return this.#parts.zone.split(to);
  }

  merge(): boolean {
    return this.#parts.zone.merge();
  }

  drain(nowMs: number): void {
    this.#parts.zone.drain();
    this.#drainStartMs = nowMs;
  }

  /** Whether it has no avatar, hosted or not. */
  get empty(): boolean {
    return this.#parts.table.count === 0;
  }

  /** Whether a draining shard can exit without anyone noticing: no late input or want can still come. */
  get drained(): boolean {
    const { table, time } = this.#parts;
    return table.hostedCount === 0 && time.nowMs - Math.max(time.lastHandoverMs, this.#drainStartMs) >= time.patienceMs;
  }

  summary(): ShardSummary {
    const { table, peers, views, discovery, zone, inserts, departures } = this.#parts;
    const { outline, barycenter } = discovery.ofDefault;
    return {
      status: zone.draining ? 'draining' : table.hostedCount > 0 ? 'active' : 'idle',
      hosted: table.hostedCount,
      outBorder: table.count - table.hostedCount,
      barycenter: outline && barycenter,
      outline,
      peers: [...peers.values()].filter(({ bordering }) => bordering).length,
      viewEntries: views.total,
      spaces: {
        hosted: [...table.spaces.all()].filter(({ hostedCount }) => hostedCount > 0).length,
        shared: [...discovery.sharedSpaces].length,
      },
      counts: { inserts: inserts.count, splits: zone.splits, transfers: departures.counts },
    };
  }

  /** One for each hosted avatar. */
  viewSizes(): Int32Array {
    const { table } = this.#parts;
    return table.hostedSlots().map((slot) => table.viewLength[slot]);
  }

  /** All that it triangulates, in its own order. */
  get points(): Points {
    return this.#parts.table;
  }

  hostedIds(): string[] {
    return [...this.#parts.table.all()].filter(({ hosting }) => hosting).map(({ id }) => id);
  }

  /** The neighbors of a hosted avatar at the last tick, without those who linger. */
  neighborsOf(id: string): string[] | undefined {
    const { table, views } = this.#parts;
    const avatar = table.get(id);
    return avatar?.hosting && views.neighborsOf(avatar);
  }

  /** Call when the phase `send` is done. */
  checkInvariants(): void {
    checkInvariants(this.#parts);
  }

  readonly #phases: Record<TickPhase, (tick: Tick) => void> = {
    inputs: () => {
      const { routes, outBorder, inputs, departures, fences, announcer } = this.#parts;
      for (const orphan of routes.expire()) outBorder.markLeft(orphan);
      outBorder.expire();
      inputs.expire();
      this.#findTeleports();
      if (fences.set() || departures.pending) announcer.flush();
    },
    triangulate: () => {
      invariant(!this.#parts.departures.pending, 'transfers are sealed before slots or views change');
      this.#parts.triangulator.run();
    },
    views: (tick) => {
      const { table, viewUpdater, viewRequests } = this.#parts;
      tick.anyChange = table.changed.length > 0;
      tick.viewsWereStale = table.viewsStale;
      viewUpdater.tick(tick.elapsedTicks);
      viewRequests.answer();
      for (const feature of this.#features.all) feature.tick?.(tick.unixMs);
      table.markShown();
    },
    transfers: () => {
      if (this.#parts.table.hostedCount > 0) for (const feature of this.#features.all) feature.transfer?.();
      this.#parts.zone.step();
    },
    borders: ({ anyChange, viewsWereStale }) => {
      const { time, table, discovery, borders } = this.#parts;
      const zoneChanged = anyChange || time.lastHandoverMs === time.nowMs;
      if (zoneChanged) discovery.noteChange();
      const scouted = discovery.survey();
      if (table.hostedCount > 0) borders.refresh(zoneChanged || scouted || viewsWereStale);
    },
    send: ({ unixMs }) => {
      const { id, routes, announcer, table, fences, directory } = this.#parts;
      const status = this.#status();
      directory.noteStatus(id, status);
      routes.flush(unixMs, status, fences.takeHeard());
      announcer.endTick(status);
      table.freeRemovedSlots();
    },
  };

  #at(nowMs: number): ReturnType<typeof assemble> {
    invariant(this.#parts.time.phase === undefined, 'nothing enters a shard during its tick');
    this.#parts.time.nowMs = nowMs;
    return this.#parts;
  }

  #takePacket(peer: Peer, packet: PeerPacket): void {
    const { discovery, directory, outBorder, inputs, inserts, routes, relay, fences } = this.#parts;
    if (packet.status) [peer.status, peer.transfersConfirmed] = [packet.status, packet.transfersTaken];
    if (packet.status) directory.noteStatus(peer.id, packet.status);
    if (packet.homed) peer.homed = packet.homed;
    if (packet.publication) peer.publication = packet.publication;
    if (packet.spaces) discovery.receiveSpaces(peer, packet.spaces);
    for (const outline of packet.outlines) discovery.receiveOutline(peer, outline);
    if (packet.outlines.length > 0) for (const feature of this.#features.all) feature.outlineChanged?.(peer);
    outBorder.applyBorder(peer, packet);
    if (packet.transfer) adopt(this.#parts, peer, packet.transfer);
    if (packet.transfer) directory.noteTransfer(peer, packet.transfer);
    if (packet.fence) fences.hear(peer.id, packet.fence);
    for (const want of packet.wants) outBorder.answer(peer, want);
    for (const forwarded of packet.forwarded) {
      if (forwarded.insert) inserts.insert(forwarded.insert);
      inputs.receive(routes.ensure(forwarded.proxy), forwarded.inputs);
    }
    for (const relayed of packet.relayed) relay.receive(relayed);
    // Just ahead of a tick, the mail can go with its frames.
    if (packet.relayed.length > 0 && !this.#heldBatches) routes.flushMail();
    const anyTraveler = packet.transfer && inserts.newcomers.some(({ space }) => !space.isDefault);
    if (anyTraveler || directory.isUrgent) this.#announceSpaces();
  }

  #takeBatch(proxy: string, batch: InputBatch): void {
    if (this.#heldBatches) {
      this.#heldBatches.push([proxy, batch]);
      return;
    }
    const { routes, inserts, inputs } = this.#parts;
    const route = routes.ensure(proxy);
    for (const insert of batch.inserts) inserts.insert(insert);
    inputs.receive(route, batch.inputs);
    for (const drop of batch.drops) inserts.drop(route, drop);
  }

  #applyHeldBatches(): void {
    const held = this.#heldBatches ?? [];
    this.#heldBatches = undefined;
    for (const [proxy, batch] of held) this.#takeBatch(proxy, batch);
  }

  /** A traveler may need three transfers to reach its host, and each would otherwise wait for a tick. */
  #passOnTravelers(): void {
    this.#findTeleports();
    if (this.#parts.departures.pending) this.#parts.announcer.flush();
  }

  /** Does not wait for a tick, or a keeper would take a space for new meanwhile. Those who only pass through go first. */
  #announceSpaces(): void {
    const { departures, discovery, announcer } = this.#parts;
    this.#findTeleports();
    if (departures.pending || discovery.announceSpaces()) announcer.flush();
  }

  #findTeleports(): void {
    const { teleports, inputs, inserts } = this.#parts;
    teleports.find(inputs.movers, inserts.newcomers, inputs.travelers);
    inserts.searchUnmatched();
    inputs.movers.length = inputs.travelers.length = inserts.newcomers.length = 0;
  }

  #status(): ShardStatus {
    const { table, time, zone, discovery, balancer } = this.#parts;
    const { adjacentZones } = balancer;
    const { hostedCount: hosted } = table;
    const elsewhere = hosted - table.spaces.default.hostedCount || undefined;
    return {
      hosted,
      elsewhere,
      leaving: zone.draining,
      ...discovery.ofDefault.barycenter,
      ...time.pace,
      adjacentZones,
    };
  }
}
