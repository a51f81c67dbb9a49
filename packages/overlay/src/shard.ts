import type { Outline, Point, Points } from '@kiwano/geometry';
import type { InputBatch, PeerPacket, ShardStatus } from '@kiwano/rpc/messages';
import { Announcer } from './announcer.ts';
import { HOSTED } from './avatar-table.ts';
import { Balancer } from './balancer.ts';
import { refreshBorders } from './borders.ts';
import { Discovery } from './discovery.ts';
import type { Extension } from './extension.ts';
import { drop, insert } from './hosting.ts';
import { Inspector } from './inspect/inspector.ts';
import { createLookouts } from './lookout/index.ts';
import { Peer } from './peer.ts';
import type { ProxyRoute } from './proxy-routes.ts';
import { GroupKeeper } from './reach/group-keeper.ts';
import { PlaceFinder } from './reach/place-finder.ts';
import { evacuate, Split } from './resizing.ts';
import type { OverlaySettings } from './settings.ts';
import { type Pace, type ShardCounts, type ShardOutput, ShardState } from './shard-state.ts';
import { settleArrivals } from './teleports.ts';
import { adopt } from './transfers.ts';
import { Triangulator } from './triangulator.ts';
import { ViewUpdater } from './views/view-updater.ts';

/** A longer pause is a stall, and says nothing of the pace to come. */
const SLOWEST_TICK_MS = 1000;

export interface ShardSummary {
  status: 'idle' | 'active' | 'draining';
  hosted: number;
  outBorder: number;
  /** In steps. */
  barycenter: Point | undefined;
  outline: Outline | undefined;
  /** The shards that avatars are exchanged with. */
  peers: number;
  viewEntries: number;
  counts: ShardCounts;
}

/**
 * A shard as a state machine: messages and ticks go in, and messages come out through `ShardOutput`.
 * The caller owns the network and the clock. A link delivers in order until it is reported down, and
 * what was in flight then is lost.
 */
export class Shard {
  readonly #state: ShardState;
  readonly #discovery: Discovery;
  readonly #balancer: Balancer;
  readonly #viewUpdater: ViewUpdater;
  readonly #announcer: Announcer;
  readonly #extensions: Extension[];
  readonly #triangulator: Triangulator;
  #leaving: 'drain' | 'merge' | undefined;
  #split: Split | undefined;
  #lastTickMs = -Infinity;
  /** What proxies sent after peers were told the positions for the coming tick. */
  #heldBatches: [proxy: string, batch: InputBatch][] | undefined;
  #drainStartMs = Infinity;

  constructor(id: string, settings: OverlaySettings, output: ShardOutput) {
    this.#state = new ShardState(id, settings, output);
    this.#discovery = new Discovery(this.#state);
    this.#balancer = new Balancer(this.#state);
    this.#viewUpdater = new ViewUpdater(this.#state);
    this.#extensions = [new GroupKeeper(this.#state), new PlaceFinder(this.#state), ...createLookouts(this.#state)];
    this.#announcer = new Announcer(this.#state, this.#discovery, this.#balancer);
    this.#triangulator = new Triangulator(this.#state, this.#extensions);
  }

  peerUp(id: string, nowMs: number): void {
    const { peers, routes, outBorder } = this.#at(nowMs);
    const taken = new Set([...peers.values()].map(({ index }) => index));
    let index = 1;
    while (taken.has(index)) index++;
    const peer = new Peer(id, index);
    peers.set(id, peer);
    peer.outbox.reach = { proxies: routes.linkedIds() };
    peer.tell(this.#status());
    outBorder.link(peer);
  }

  peerDown(id: string, nowMs: number): void {
    const { peers, outBorder } = this.#at(nowMs);
    const peer = peers.get(id) as Peer;
    peer.linked = false;
    peers.delete(id);
    outBorder.unlink(peer);
    this.#discovery.noteLoss();
  }

  proxyUp(id: string, nowMs: number): void {
    this.#at(nowMs).routes.link(id);
    for (const extension of this.#extensions) extension.proxyUp?.(id);
    this.#announcer.tellReach();
  }

  proxyDown(id: string, nowMs: number): void {
    this.#applyHeldBatches(nowMs);
    this.#state.routes.unlink(id);
    for (const extension of this.#extensions) extension.proxyDown?.(id);
    this.#announcer.tellReach();
  }

  fromPeer(id: string, packet: PeerPacket, nowMs: number): void {
    const state = this.#at(nowMs);
    const peer = state.peers.get(id) as Peer;
    if (packet.status) [peer.status, peer.transfersConfirmed] = [packet.status, packet.transfersTaken];
    if (packet.reach) peer.reach = new Set(packet.reach.proxies);
    if (packet.publication) peer.publication = packet.publication;
    if (packet.outline) this.#discovery.receive(peer, packet.outline);
    state.outBorder.applyBorder(peer, packet);
    if (packet.transfer) adopt(state, peer, packet.transfer);
    for (const want of packet.wants) state.outBorder.answer(peer, want);
    for (const { proxy, inputs } of packet.forwarded) state.inputs.receive(state.routes.ensure(proxy), inputs);
    for (const extension of this.#extensions) extension.fromPeer?.(peer, packet);
  }

  fromProxy(id: string, batch: InputBatch, nowMs: number): void {
    if (this.#heldBatches) {
      this.#heldBatches.push([id, batch]);
      return;
    }
    const state = this.#at(nowMs);
    const route = state.routes.ensure(id);
    for (const request of batch.inserts) insert(state, request);
    state.inputs.receive(route, batch.inputs);
    for (const request of batch.drops) drop(state, route, request);
    for (const extension of this.#extensions) extension.fromProxy?.(id, batch);
  }

  /** Call shortly before each tick, which is due at `dueMs` on every shard: peers then compute theirs from the same positions. */
  publish(nowMs: number, dueMs?: number): void {
    const state = this.#at(nowMs);
    this.#applyHeldBatches(nowMs);
    settleArrivals(state);
    this.#announcer.flush(dueMs);
    state.routes.flush(0);
    if ([...state.peers.values()].some(({ bordering }) => bordering)) this.#heldBatches = [];
  }

  /** Whether a lively border's positions for this tick are still to come. A tick without them has some views wrong. */
  awaitsPositions(dueMs: number): boolean {
    const { peers, settings } = this.#state;
    const recentMs = dueMs - 1500 / settings.tickHz;
    for (const { publication } of peers.values())
      if (publication?.lively && publication.dueMs < dueMs && publication.dueMs > recentMs) return true;
    return false;
  }

  /** Call between ticks, each time after `publish`, as often as `relaysPerTick` leaves room for. */
  relay(nowMs: number, unixMs: number): void {
    const state = this.#at(nowMs);
    settleArrivals(state);
    if (state.departures.pending) this.#announcer.flush();
    this.#viewUpdater.relay();
    state.routes.flush(unixMs, this.#status());
    this.#applyHeldBatches(nowMs);
  }

  tick(nowMs: number, unixMs: number, pace: Pace): void {
    const state = this.#at(nowMs);
    const { table, output } = state;
    const elapsedTicks = Math.max(1, Math.round(((nowMs - this.#lastTickMs) * state.settings.tickHz) / 1000));
    state.tickMs = Math.min((elapsedTicks * 1000) / state.settings.tickHz, SLOWEST_TICK_MS);
    this.#lastTickMs = nowMs;
    state.pace = pace;

    for (const orphan of state.routes.expire()) state.outBorder.bury(orphan);
    state.outBorder.expire();
    state.inputs.expire();
    settleArrivals(state);
    if (state.departures.pending) this.#announcer.flush();
    output.phaseDone?.('inputs');

    this.#triangulator.run();
    output.phaseDone?.('triangulate');

    const anyChange = table.changed.length > 0;
    this.#viewUpdater.tick(elapsedTicks);
    state.inputs.answerAsks();
    for (const extension of this.#extensions) extension.tick?.(unixMs);
    table.markShown();
    output.phaseDone?.('views');

    if (table.hostedCount === 0 || this.#leaving) this.#split = undefined;
    if (table.hostedCount > 0) this.#reshape();
    if (this.#leaving === 'merge') this.#leaving = undefined;
    output.phaseDone?.('transfers');

    const zoneChanged = anyChange || state.lastHandoverMs === nowMs;
    if (zoneChanged) this.#discovery.noteChange();
    const scouted = this.#discovery.survey();
    if (table.hostedCount > 0) refreshBorders(state, zoneChanged || scouted);
    output.phaseDone?.('borders');

    const status = this.#status();
    state.routes.flush(unixMs, status);
    this.#announcer.endTick(status);
    table.freeRemovedSlots();
    output.phaseDone?.('send');
    this.#applyHeldBatches(nowMs);
  }

  /** Gives half of the zone to an idle shard from the next tick on. Returns false if that cannot be done now. */
  split(to: string): boolean {
    const peer = this.#state.receivers().find(({ id, status }) => id === to && status?.hosted === 0);
    const { table, stage } = this.#state;
    if (!peer || this.#leaving || this.#split || table.hostedCount - stage.countOf(HOSTED) < 2) return false;
    if (!this.#occupiedRoutes().some((route) => peer.canHost(route))) return false;
    this.#split = new Split(peer);
    return true;
  }

  /** Gives the zone to the shards around it at the next tick, and becomes idle. Returns false if some avatar would stay. */
  merge(): boolean {
    const active = this.#state.receivers().filter(({ status }) => status?.hosted);
    if (this.#leaving || active.length === 0) return false;
    if (!this.#occupiedRoutes().every((route) => active.some((peer) => peer.canHost(route)))) return false;
    this.#leaving = 'merge';
    return true;
  }

  /** Gives everything away, also whatever still arrives. */
  drain(nowMs: number): void {
    this.#leaving = 'drain';
    this.#drainStartMs = nowMs;
  }

  /** Whether a draining shard can exit without anyone noticing: no late input or want can still come. */
  get drained(): boolean {
    const { table, nowMs, lastHandoverMs, patienceMs } = this.#state;
    return table.hostedCount === 0 && nowMs - Math.max(lastHandoverMs, this.#drainStartMs) >= patienceMs;
  }

  summary(): ShardSummary {
    const { table, peers, views, counts } = this.#state;
    const { outline, barycenter } = this.#discovery;
    return {
      status: this.#leaving === 'drain' ? 'draining' : table.hostedCount > 0 ? 'active' : 'idle',
      hosted: table.hostedCount,
      outBorder: table.count - table.hostedCount,
      barycenter: outline && barycenter,
      outline,
      peers: [...peers.values()].filter(({ bordering }) => bordering).length,
      viewEntries: views.total,
      counts,
    };
  }

  /** One for each hosted avatar. */
  viewSizes(): Int32Array {
    const { table } = this.#state;
    return table.hostedSlots().map((slot) => table.viewLength[slot]);
  }

  /** All that it triangulates, in its own order. */
  get points(): Points {
    return this.#state.table;
  }

  get inspector(): Inspector {
    return new Inspector(this.#state);
  }

  hostedIds(): string[] {
    return [...this.#state.table.all()].filter(({ hosting }) => hosting).map(({ id }) => id);
  }

  /** The neighbors of a hosted avatar at the last tick, without those who linger. */
  neighborsOf(id: string): string[] | undefined {
    const { table, views } = this.#state;
    const avatar = table.get(id);
    return avatar?.hosting && views.neighborsOf(avatar);
  }

  #at(nowMs: number): ShardState {
    this.#state.nowMs = nowMs;
    return this.#state;
  }

  #occupiedRoutes(): ProxyRoute[] {
    return [...this.#state.routes.all()].filter(({ sessions }) => sessions.size > 0);
  }

  #applyHeldBatches(nowMs: number): void {
    const held = this.#heldBatches ?? [];
    this.#at(nowMs);
    this.#heldBatches = undefined;
    for (const [proxy, batch] of held) this.fromProxy(proxy, batch, nowMs);
  }

  #reshape(): void {
    if (this.#state.stage.occupied) this.#state.stage.follow();
    if (this.#state.table.hostedCount === 0) return;
    if (this.#leaving) evacuate(this.#state, this.#leaving);
    else if (!this.#split) this.#balancer.run();
    else if (!this.#split.step(this.#state)) this.#split = undefined;
  }

  #status(): ShardStatus {
    const { table, pace } = this.#state;
    const { adjacentZones } = this.#balancer;
    return {
      hosted: table.hostedCount,
      leaving: this.#leaving === 'drain',
      ...this.#discovery.barycenter,
      ...pace,
      adjacentZones,
      featured: table.featured.size || undefined,
    };
  }
}
