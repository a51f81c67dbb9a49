import type { Geometry } from '@kiwano/geometry';
import type { Screen } from '@kiwano/objects';
import { ByteWriter, Field, type Pose, type Ref } from '@kiwano/protocol';
import { type FrameBatch, InputKind } from '@kiwano/rpc/messages';
import type { Carriers } from './carriers.ts';
import { Courier } from './courier.ts';
import { Delivery } from './delivery.ts';
import { receiveFrames } from './frames.ts';
import type { Outlet } from './outlet.ts';
import { Placer } from './placer.ts';
import { Post, refText } from './post.ts';
import { type RelayOutput, type RelaySettings, RelayState, type ResetCause } from './relay-state.ts';
import { screenOf } from './screen.ts';
import { Session } from './session.ts';
import { ShardLink } from './shard-link.ts';

/** For settings that leave it out. */
const MAX_QUEUED_BYTES = 1024 * 1024;

export interface Admission {
  id: string;
  /** Higher than that of any earlier connection under this id. */
  connection: number;
  pose: Pose;
  /** JSON text, or no bytes for null. */
  state: Uint8Array;
  outlet: Outlet;
  /** An older connection's avatar may still be in the world. */
  supersedes?: boolean;
  /** That avatar's session, if it is on this proxy. */
  replaces?: Session;
  /** The `Field` bits of what is to stay as that avatar has it. */
  keep?: number;
  featured?: boolean;
  groups?: readonly string[];
}

/**
 * A proxy as a state machine, between clients that have joined and the shards. It follows each avatar from
 * host to host, and inserts it again if anything is lost. The caller owns sockets, the dispatcher and the clock.
 */
export class Relay {
  readonly #state: RelayState;
  readonly #post: Post;
  readonly #placer: Placer;
  readonly #courier: Courier;
  readonly #moved: Session[] = [];
  #lastKey = 0;

  constructor(id: string, settings: RelaySettings, output: RelayOutput) {
    this.#state = new RelayState(settings, output);
    this.#post = new Post(this.#state);
    this.#placer = new Placer(id, this.#state);
    this.#courier = new Courier(this.#state, (session) => this.leave(session));
  }

  get geometry(): Geometry {
    return this.#state.settings.geometry ?? 'plane';
  }

  get avatars(): number {
    return this.#state.sessions.size;
  }

  get carriers(): Pick<Carriers, 'add' | 'remove' | 'askViewers'> {
    return this.#state.carriers;
  }

  get post(): Pick<Post, 'sendToGroup' | 'sendToPlace'> {
    return this.#post;
  }

  get performers(): number {
    return this.#placer.performers;
  }

  get resets(): Readonly<Record<ResetCause, number>> {
    return this.#state.resets;
  }

  get notNeighborErrors(): number {
    return this.#state.notNeighborErrors;
  }

  /** Whether some shard could host an avatar. */
  get hasShard(): boolean {
    return [...this.#state.links.values()].some(({ status }) => status && !status.leaving);
  }

  /** Whether the shards have confirmed every join and leave. */
  get settled(): boolean {
    return [...this.#state.sessions.values()].every(({ leaving, lastFrame }) => !leaving && lastFrame > 0);
  }

  *connected(): Iterable<Session> {
    for (const session of this.#state.sessions.values()) if (session.delivery) yield session;
  }

  screenOf(session: Session): Screen {
    return screenOf(this.#state, session);
  }

  refusal(pose: Pose): string | undefined {
    return this.#placer.refusal(pose);
  }

  admit(admission: Admission): Session {
    const { id, connection, pose, state, outlet, supersedes = false, replaces, keep = 0, featured, groups } = admission;
    this.#lastKey = (this.#lastKey + 1) >>> 0;
    const session = new Session(this.#lastKey, id, connection, state);
    session.setPose(pose);
    session.delivery = new Delivery(outlet, this.#state.settings.maxQueuedBytes ?? MAX_QUEUED_BYTES);
    session.carrier = outlet.carriage?.carrier;
    session.supersedes = supersedes;
    session.keep = keep;
    if (featured) session.featured = true;
    if (groups?.length) session.groups = [...new Set(groups)];
    if (replaces) {
      session.inherit(replaces, replaces.state);
      session.keep &= replaces.keep;
      this.replace(replaces);
    }
    this.#state.sessions.set(session.key, session);
    this.#placer.add(session);
    this.#state.groups.add(session);
    return session;
  }

  move(session: Session, pose: Pose): void {
    if (session.setPose(pose)) this.#moved.push(session);
  }

  setState(session: Session, state: Uint8Array): void {
    session.state = state;
    session.keep &= ~Field.state;
    // An insert carries the state anyway.
    if (session.host) session.sendInput(InputKind.state, state);
  }

  /** Returns false if the avatar is between hosts, and too many requests wait already. */
  send(session: Session, data: Uint8Array, to?: string, ref?: Ref): boolean {
    return this.#post.send(session, data, to, ref);
  }

  /** For a member of the group. */
  watchPresence(session: Session, group: string): void {
    this.#state.groups.watch(session, group);
  }

  /** Returns false as `send` does. */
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
    this.#state.enqueue(session, record);
  }

  /** The leave is an input like any other, so what was sent before it still goes out. */
  leave(session: Session): void {
    const state = this.#state;
    if (session.leaving) return;
    session.delivery?.flush();
    state.release(session);
    // One that supersedes another must still reach a shard, or the other would stay.
    if ((session.host || session.supersedes) && session.sendInput(InputKind.leave))
      state.waitingSinceMs.set(session, state.nowMs);
    else state.end(session);
  }

  /** The connection broke. The avatar stays for the grace period. */
  detach(session: Session): void {
    this.#courier.detach(session);
  }

  /** A newer connection has the avatar. */
  replace(session: Session): void {
    this.#state.replace(session);
  }

  shardUp(id: string): void {
    this.#state.links.set(id, new ShardLink(id));
    this.#state.lostAtMs.delete(id);
    this.#state.groups.noteLinks();
  }

  shardDown(id: string): void {
    const state = this.#state;
    const link = state.links.get(id) as ShardLink;
    link.linked = false;
    state.links.delete(id);
    state.lostAtMs.set(id, state.nowMs);
    // One that was just handed over may have arrived, but its latest inputs have not, and waiting for them takes seconds.
    for (const session of state.sessions.values())
      if (session.host === link || session.nextHost === id) state.reinsert(session, 'shard_lost');
    state.carriers.shardDown(link);
    state.groups.noteLinks();
  }

  /** With `behind`, the shard's next tick is here already. The two then share one write, so a late proxy catches up. */
  fromShard(id: string, batch: FrameBatch, nowMs: number, behind: boolean = false): void {
    const { status, unixMs, frames, presence } = batch;
    const state = this.#state;
    const link = state.links.get(id) as ShardLink;
    state.nowMs = nowMs;
    this.#post.receive(batch);
    if (presence) state.groups.receive(link, presence);
    if (!status) return;
    link.status = status;
    state.behind = behind;
    receiveFrames(state, link, frames, unixMs);
    if (!behind) this.#courier.flushFor(link);
  }

  routed(ticket: number, shards: string[]): void {
    this.#placer.routed(ticket, shards);
  }

  /** Call a few times a tick: it sends the inputs so far, and gives up on what is overdue. */
  flush(nowMs: number): void {
    const state = this.#state;
    state.nowMs = nowMs;
    for (const [session, sinceMs] of state.waitingSinceMs)
      if (nowMs - sinceMs >= state.patienceMs) state.reinsert(session, 'gap');
    for (const [id, atMs] of state.lostAtMs) if (nowMs - atMs >= state.patienceMs) state.lostAtMs.delete(id);
    this.#courier.expire();
    this.#placer.flush();
    this.sendInputs();
    this.#post.flush();
    state.groups.flush();
  }

  sendInputs(): void {
    const state = this.#state;
    for (const session of this.#moved) session.sendMove();
    this.#moved.length = 0;
    for (const link of state.links.values()) {
      const batch = link.takeBatch();
      if (batch) state.output.toShard(link.id, batch);
    }
  }
}
