import { randomUUID } from 'node:crypto';
import type { Entry, LeaveReason, Player, ProxyContext } from '@kiwano/proxy-core';
import { ignoreOutage } from '@kiwano/registry/pure';
import { delay } from '@kiwano/runtime/pure';
import type { Action, Change, EventStore } from '../store/event-store.ts';
import { ChangeQueues } from './change-queues.ts';
import type { EventCounts } from './event-counts.ts';
import { Visit } from './visit.ts';

/** Each visit is looked at this often, in slices that hold up no tick. */
const PASS_MS = 2000;
const SLICE_MS = 100;
const MIN_SLICE = 250;

/** The pauses of a join whose id is free, while the last visit's leave is on its way from another proxy. */
const PATIENCE_MS = [10, 40, 150, 300];

export type VisitParts = Pick<ProxyContext, 'id' | 'settings' | 'clock' | 'registry' | 'players'>;

/** The visits that this proxy holds. It tells the store of their starts, places and ends. */
export class Visits {
  readonly #queue: ChangeQueues;
  readonly #parts: VisitParts;
  readonly #counts: EventCounts;
  readonly #byId = new Map<string, Visit>();
  /** Leaves that wait for the registry's word. */
  readonly #lapsing = new Set<Promise<void>>();
  #pass: Iterator<Visit> | undefined;
  #nextPassMs = 0;

  constructor(parts: VisitParts, store: EventStore, counts: EventCounts) {
    this.#parts = parts;
    this.#counts = counts;
    this.#queue = new ChangeQueues(parts, store, counts, {
      ended: (change) => this.#ended(change),
      holderChanged: () => {
        for (const visit of this.#byId.values()) visit.saved = undefined;
        this.#pass = undefined;
        this.#nextPassMs = 0;
      },
    });
    parts.clock.every(SLICE_MS, () => this.#tendSlice());
  }

  /** Resolves when the join is in the stream, or when an attempt has failed and it waits in the queue. */
  async begin(entry: Entry, connection: number, replaces: boolean): Promise<void> {
    const older = this.#parts.players.find(entry.join.id);
    if (older) this.record(older, { kind: 'save' });
    const visit = this.#add(entry, connection, this.#queue.full ? 'join' : 'joining');
    if (visit.stage === 'joining') await this.#writeJoin(visit, replaces ? [] : PATIENCE_MS);
    if (visit.stage === 'joining') visit.stage = 'open';
  }

  enter(player: Player, resumed: boolean): void {
    const { connection } = player.session;
    const begun = this.#byId.get(player.note.visit ?? '');
    if (begun?.connection === connection) {
      begun.source = player;
      return;
    }
    const stage = resumed && player.note.visit ? 'resume' : 'join';
    // A proxy without --events gave it none.
    player.note.visit ??= randomUUID();
    this.#open(this.#add(player, connection, stage));
  }

  /** Counts an event that cannot be written. */
  record(source: Entry | Player, action: Action): void {
    const visit = this.#of(source);
    const problem =
      !visit || visit.stage === 'ended' ? 'visit_ended' : (visit.stage !== 'open' || this.#queue.full) && 'queue_full';
    if (!problem) this.#queue.add(this.#change(visit as Visit, action));
    else if (action.kind === 'event') this.#counts.drop(problem);
  }

  end(player: Player, reason: LeaveReason): void {
    const visit = this.#of(player);
    if (!visit) return;
    this.#byId.delete(visit.id);
    if (visit.stage === 'join' || visit.stage === 'resume') this.#counts.drop('queue_full');
    if (visit.stage !== 'open') return;
    if (reason === 'lost') this.#lapse(visit);
    // Only the newer connection knows whether it resumes the visit.
    else this.#queue.add(this.#change(visit, reason === 'replaced' ? { kind: 'release' } : { kind: 'leave', reason }));
  }

  /** The visits stay open for their resumes. Other proxies sweep the rest. */
  async stop(): Promise<void> {
    for (const visit of this.#byId.values())
      if (visit.player && visit.moved) this.record(visit.player, { kind: 'save' });
    await Promise.all(this.#lapsing);
    await this.#queue.stop();
  }

  #of(source: Entry | Player): Visit | undefined {
    const visit = this.#byId.get(source.note.visit ?? '');
    return 'session' in source && visit?.source !== source ? undefined : visit;
  }

  #add(source: Entry | Player, connection: number, stage: Visit['stage']): Visit {
    const visit = new Visit(source, connection, stage, this.#parts.settings.geometry);
    this.#byId.set(visit.id, visit);
    return visit;
  }

  #change(visit: Visit, action: Action): Change {
    return visit.change(action, this.#parts.clock.unixMs());
  }

  async #writeJoin(visit: Visit, pausesMs: number[]): Promise<void> {
    const join = (patient: boolean): Change => this.#change(visit, { kind: 'join', patient });
    for (const pauseMs of pausesMs) {
      const outcome = await this.#queue.write(join(true));
      // Nobody will wait for its outcome now.
      if (outcome === 'unknown') this.#queue.add(join(false));
      if (outcome !== 'waiting') return;
      await delay(this.#parts.clock, pauseMs);
    }
    await this.#queue.write(join(false));
  }

  #open(visit: Visit): void {
    if (this.#queue.full) return;
    this.#queue.add(
      this.#change(visit, visit.stage === 'join' ? { kind: 'join', patient: false } : { kind: 'resume' }),
    );
    visit.stage = 'open';
  }

  /** A resume elsewhere may have come just before the end of the grace period, and not be written yet. */
  #lapse(visit: Visit): void {
    const leave = this.#change(visit, { kind: 'leave', reason: 'lost' });
    const lapsing = this.#parts.registry
      .release(visit.avatar, visit.connection)
      .catch(ignoreOutage)
      .then((resumedBy) => {
        this.#lapsing.delete(lapsing);
        this.#queue.add(resumedBy ? this.#change(visit, { kind: 'release' }) : leave);
      });
    this.#lapsing.add(lapsing);
  }

  #ended(change: Change): void {
    if (change.kind === 'event') this.#counts.drop('visit_ended');
    const visit = this.#byId.get(change.visit);
    if (!visit) return;
    const known = visit.stage === 'ended';
    visit.stage = 'ended';
    if (!known && change.kind !== 'join') void this.#renew(visit);
  }

  /** An avatar that is still connected, as after a long cut from Redis, goes on in a new visit. */
  async #renew(visit: Visit): Promise<void> {
    const { players } = this.#parts;
    const { player } = visit;
    if (!player?.session.delivery || !players.claims.holds(player.id, visit.connection)) return;
    // The registry says whether it ended because a newer connection has the id.
    if (!(await players.save(player)) || this.#byId.get(visit.id) !== visit) return;
    this.#byId.delete(visit.id);
    player.note.visit = randomUUID();
    this.#open(this.#add(player, visit.connection, 'join'));
    await players.save(player);
  }

  #tendSlice(): void {
    const nowMs = this.#parts.clock.nowMs();
    if (this.#queue.behind || (!this.#pass && nowMs < this.#nextPassMs)) return;
    if (!this.#pass) this.#nextPassMs = nowMs + PASS_MS;
    this.#pass ??= this.#byId.values();
    for (let left = Math.max(MIN_SLICE, (2 * this.#byId.size * SLICE_MS) / PASS_MS); left > 0 && this.#pass; left--) {
      const { done, value } = this.#pass.next();
      if (done) this.#pass = undefined;
      else this.#tend(value);
    }
  }

  #tend(visit: Visit): void {
    if (!visit.player) {
      if (visit.stage === 'joining' || this.#parts.players.claims.holds(visit.avatar, visit.connection)) return;
      // A newer login has overtaken it, so it will never be in.
      this.#byId.delete(visit.id);
      if (visit.stage === 'open') this.#queue.add(this.#change(visit, { kind: 'release' }));
    } else if (visit.stage === 'ended') void this.#renew(visit);
    else if (visit.stage !== 'open') this.#open(visit);
    else if (visit.moved && !this.#queue.failsFor(visit.avatar)) this.record(visit.player, { kind: 'save' });
  }
}
