import { ByteWriter, Field, type Pose, type Ref } from '@kiwano/protocol';
import {
  type Address,
  type FrameBatch,
  InputKind,
  type Mail,
  type PackedReader,
  type SpaceRecord,
} from '@kiwano/rpc/messages';
import type { ProxyCounts } from '../counts.ts';
import { Deliveries } from '../delivery/deliveries.ts';
import { Delivery } from '../delivery/delivery.ts';
import { Mailer, refText } from '../delivery/mailer.ts';
import type { Outlet, ViewChannel } from '../delivery/outlet.ts';
import { Standbys } from '../delivery/standbys.ts';
import { Placer } from '../placement/placer.ts';
import { FrameReceiver } from './frame-receiver.ts';
import { LinkKeeper } from './link-keeper.ts';
import { Session } from './session.ts';
import { type LeaveReason, SessionTable } from './session-table.ts';
import { ProxyTime, type SessionSettings } from './settings.ts';
import type { ShardLink } from './shard-link.ts';
import { ShardLinks, type Uplink } from './shard-links.ts';

/** Sessions have the keys below this. */
export const FIRST_STANDBY_KEY: number = 2 ** 31;

export interface NewSession {
  id: string;
  /** Higher than that of any earlier connection under this id. */
  connection: number;
  pose: Pose;
  space?: SpaceRecord;
  /** JSON text, or no bytes for null. */
  state: Uint8Array;
  outlet: Outlet;
  /** An older connection's avatar may still be in the world. */
  supersedes?: boolean;
  /** That avatar's session, if it is on this proxy. */
  replaces?: Session;
  /** The `Field` bits of what is to stay as that avatar has it. */
  keep?: number;
}

export interface SessionEvents {
  uplink: Uplink;
  /** A link is being dialed, and takes messages from now on. */
  shardUp(id: string): void;
  shardDown(id: string): void;
  needsShard(id: string): boolean;
  /** Asks the dispatcher for a shard for each x and y, in world units. Every ticket must get its `routed` call. */
  route(ticket: number, coordinates: number[], linked: string[]): void;
  released(session: Session, reason: LeaveReason): void;
  caughtUp(session: Session): void;
  followersOf(topic: string): Iterable<Session>;
  audienceOf?(mail: Mail): ((session: Session) => boolean) | undefined;
  delivered(from: string, bytes: number, receivers: number): void;
  sinkFrame(from: ShardLink, frame: PackedReader, unixMs: number): void;
}

/**
 * The state machine between clients that have joined and the shards. It follows each avatar from host to host, and
 * inserts it again if anything is lost. The caller owns sockets, the dispatcher and the clock.
 */
export class Sessions {
  readonly time: ProxyTime;
  readonly links: ShardLinks;
  readonly keeper: LinkKeeper;
  readonly mailer: Mailer;
  readonly standbys = new Standbys();
  readonly #settings: SessionSettings;
  readonly #table: SessionTable;
  readonly #deliveries: Deliveries;
  readonly #placer: Placer;
  readonly #frames: FrameReceiver;
  readonly #moved: Session[] = [];
  #lastKey = 0;

  constructor(proxy: string, settings: SessionSettings, counts: ProxyCounts, events: SessionEvents) {
    const { route, released, caughtUp, followersOf, audienceOf, delivered, sinkFrame } = events;
    const time = new ProxyTime(settings.tickHz);
    const links = new ShardLinks({
      time,
      uplink: events.uplink,
      opened: ({ id }) => {
        this.keeper.noteOpened();
        events.shardUp(id);
      },
      ended: (link) => {
        this.#reinsertFrom(link);
        events.shardDown(link.id);
      },
    });
    const table = new SessionTable({ links, counts, released });
    const deliveries = new Deliveries({ settings, time, counts, caughtUp });
    this.time = time;
    this.links = links;
    const needsShard = (id: string): boolean => this.#placer.needsAllShards || events.needsShard(id);
    this.keeper = new LinkKeeper({ proxy, settings, time, links, table, needsShard });
    this.mailer = new Mailer({ time, table, deliveries, standbys: this.standbys, followersOf, audienceOf, delivered });
    this.#settings = settings;
    this.#table = table;
    this.#deliveries = deliveries;
    this.#placer = new Placer({ proxy, settings, links, table, route });
    this.#frames = new FrameReceiver({ time, counts, links, table, deliveries, sinkFrame });
  }

  get size(): number {
    return this.#table.byKey.size;
  }

  /** Whether some shard could host an avatar. */
  get hasShard(): boolean {
    return [...this.links.values()].some(({ status }) => status && !status.leaving);
  }

  /** Whether the shards have confirmed every join and leave. */
  get settled(): boolean {
    return [...this.#table.byKey.values()].every(({ leaving, lastFrame }) => !leaving && lastFrame > 0);
  }

  get(key: number): Session | undefined {
    return this.#table.byKey.get(key);
  }

  *connected(): Iterable<Session> {
    for (const session of this.#table.byKey.values()) if (session.delivery) yield session;
  }

  /** Of a connected session. */
  channelOf(session: Session): ViewChannel {
    return this.#deliveries.channelOf(session);
  }

  /** Why a join at this place must be refused, if it must. */
  overload(pose: Pose): string | undefined {
    return this.#placer.overload(pose);
  }

  /** The avatar is inserted after the next flush. */
  add({ id, connection, pose, space, state, outlet, supersedes = false, replaces, keep = 0 }: NewSession): Session {
    this.#lastKey = (this.#lastKey + 1) % FIRST_STANDBY_KEY;
    const session = new Session(
      this.#lastKey,
      id,
      connection,
      state,
      new Delivery(outlet, this.#settings.maxQueuedBytes),
    );
    session.setPose(pose);
    session.space = space;
    session.supersedes = supersedes;
    session.keep = keep;
    if (replaces) {
      session.inherit(replaces, replaces.state);
      session.keep &= replaces.keep;
      this.replace(replaces);
    }
    this.#table.byKey.set(session.key, session);
    this.#placer.add(session);
    return session;
  }

  /** Inserts a new session where its client's last one is hosted, if that shard is within reach. */
  takeOver(session: Session, host: string, from: Address, lastInput: number): void {
    this.#placer.takeOver(session, host, from, lastInput);
  }

  move(session: Session, pose: Pose, atMs: number = session.movedAtMs, jump: boolean = false): void {
    session.movedAtMs = atMs;
    if (session.setPose(pose, jump)) this.#moved.push(session);
  }

  setState(session: Session, state: Uint8Array): void {
    session.state = state;
    session.keep &= ~Field.state;
    // An insert carries the state anyway.
    if (session.host) session.sendInput(InputKind.state, state);
  }

  /** Returns false if the avatar is between hosts, and too many requests wait already. */
  askNeighbors(session: Session, ref?: Ref): boolean {
    const payload = new ByteWriter(64);
    payload.text(refText(ref));
    return session.sendInput(InputKind.neighbors, payload.view());
  }

  /** No answer comes if the avatar changes hosts meanwhile. */
  askView(session: Session): void {
    if (session.host) session.sendInput(InputKind.view);
  }

  /** Sends a record with the tick's write. */
  reply(session: Session, record: Uint8Array): void {
    this.#deliveries.enqueue(session, record);
  }

  /** The leave is an input like any other, so what was sent before it still goes out. */
  leave(session: Session, reason: LeaveReason = 'left'): void {
    const table = this.#table;
    if (session.leaving) return;
    session.delivery?.flush();
    table.release(session, reason);
    // One that supersedes another must still reach a shard, or the other would stay.
    if ((session.host || session.supersedes) && session.sendInput(InputKind.leave))
      table.waitingSinceMs.set(session, this.time.nowMs);
    else table.end(session);
  }

  /** The connection broke. The avatar stays for the grace period. */
  detach(session: Session): void {
    this.#deliveries.detach(session);
  }

  /** A newer connection has the avatar. */
  replace(session: Session): void {
    this.#table.replace(session);
  }

  /** With `behind`, the shard's next tick is here already. The two then share one write, so a late proxy catches up. */
  fromShard(
    id: string,
    { status, unixMs, frames, mail, fences }: FrameBatch,
    nowMs: number,
    behind: boolean = false,
  ): void {
    const link = this.links.get(id) as ShardLink;
    this.time.nowMs = nowMs;
    this.mailer.receive(mail);
    if (!status) return;
    link.status = status;
    link.quiet = frames.length === 0;
    for (const { shard, number } of fences) link.fences.set(shard, number);
    this.mailer.expectMail();
    this.#frames.receive(link, frames, unixMs, behind);
    this.mailer.release();
    if (!behind) this.#deliveries.flushFor(link);
  }

  keepLinks(nowMs: number): void {
    this.time.nowMs = nowMs;
    this.keeper.flush();
  }

  routed(ticket: number, shards: string[]): void {
    this.#placer.routed(ticket, shards);
  }

  /** Call a few times a tick: it sends the inputs so far, and gives up on what is overdue. */
  flush(nowMs: number): void {
    const table = this.#table;
    this.time.nowMs = nowMs;
    for (const [session, sinceMs] of table.waitingSinceMs)
      if (nowMs - sinceMs >= this.time.patienceMs) table.reinsert(session, 'gap');
    for (const session of this.#deliveries.lapsed()) this.leave(session, 'lost');
    this.mailer.expire();
    this.#deliveries.flushOverdue();
    this.keeper.flush();
    this.#placer.flush();
    this.sendInputs();
  }

  sendInputs(): void {
    for (const session of this.#moved) session.sendMove();
    this.#moved.length = 0;
    for (const link of this.links.values()) {
      const batch = link.takeBatch();
      if (batch) this.links.send(link.id, { body: { $case: 'batch', value: batch } });
    }
  }

  #reinsertFrom(link: ShardLink): void {
    // One that was just handed over may have arrived, but its latest inputs have not, and waiting for them takes seconds.
    for (const session of this.#table.byKey.values())
      if (session.host === link || session.nextHost === link.id) this.#table.reinsert(session, 'shard_lost');
  }
}
