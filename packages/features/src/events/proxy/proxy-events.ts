import { randomUUID } from 'node:crypto';
import type { Arrival, Entry, LeaveReason, Player, ProxyFeature } from '@kiwano/proxy-core';
import type { Action, EventStore } from '../store/event-store.ts';
import type { EventCounts } from './event-counts.ts';
import { type VisitParts, Visits } from './visits.ts';

/** Above the default rate of inputs, so that rules may emit for each. A join that is not in yet may hold as many. */
export const MAX_EMITS_PER_SECOND = 100;

const eventOf = (type: 'travel' | 'custom', details: object): Action => ({
  kind: 'event',
  type,
  details: JSON.stringify(details).slice(1, -1),
});

/** Turns what happens to a proxy's avatars into events. */
export class ProxyEvents implements ProxyFeature {
  readonly #visits: Visits;
  readonly #counts: EventCounts;
  /** What the rules have emitted for a join that may yet be refused. */
  readonly #early = new WeakMap<Entry, Action[]>();
  readonly #claimed = new WeakSet<Entry>();
  /** By avatar, in the present second. */
  readonly #emits = new Map<string, number>();

  constructor(parts: VisitParts, store: EventStore, counts: EventCounts) {
    this.#counts = counts;
    this.#visits = new Visits(parts, store, counts);
    parts.clock.every(1000, () => this.#emits.clear());
  }

  prepare(entry: Entry): undefined {
    entry.note.visit = randomUUID();
  }

  async claimed(entry: Entry, connection: number, replaces: boolean): Promise<void> {
    await this.#visits.begin(entry, connection, replaces);
    this.#claimed.add(entry);
    for (const action of this.#early.get(entry) ?? []) this.#visits.record(entry, action);
    this.#early.delete(entry);
  }

  joined(player: Player, { earlier }: Arrival): void {
    this.#visits.enter(player, earlier === 'resumed');
  }

  traveled(player: Player, from: string): void {
    this.#visits.record(player, eventOf('travel', { from }));
  }

  emitted(source: Player | Entry, name: string, data: unknown): void {
    const event = eventOf('custom', { name, data });
    if ('session' in source) this.#emit(source, source.id, event);
    else if (this.#claimed.has(source)) this.#emit(source, source.join.id, event);
    else this.#hold(source, event);
  }

  left(player: Player, reason: LeaveReason): void {
    this.#visits.end(player, reason);
  }

  stop(): Promise<void> {
    return this.#visits.stop();
  }

  #emit(source: Player | Entry, id: string, event: Action): void {
    const count = (this.#emits.get(id) ?? 0) + 1;
    this.#emits.set(id, count);
    if (count <= MAX_EMITS_PER_SECOND) this.#visits.record(source, event);
    else this.#counts.drop('rate_limited');
  }

  #hold(entry: Entry, event: Action): void {
    const early = this.#early.get(entry) ?? [];
    if (early.length < MAX_EMITS_PER_SECOND) this.#early.set(entry, [...early, event]);
    else this.#counts.drop('rate_limited');
  }
}
