import { ExpiringMap } from '@kiwano/registry/pure';
import type { Clock } from '@kiwano/runtime/pure';
import { CLEARING_MS, type DutyLedger, type DutySwap, MAX_DUE, OUTCOME_MS, UNCONFIRMED_MS } from './duty-ledger.ts';

export class MemoryDutyLedger implements DutyLedger {
  readonly #records = new Map<string, string>();
  readonly #lists = new Map<string, Set<string>>();
  readonly #expiries = new Map<string, number>();
  readonly #leases = new Map<string, number>();
  readonly #outcomes: ExpiringMap<string>;
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
    this.#outcomes = new ExpiringMap(clock);
  }

  async swap({ id, from, to, leaves, joins, members, ttlMs, outcome }: DutySwap): ReturnType<DutyLedger['swap']> {
    if ((this.#records.get(id) ?? '') !== from || this.#outcomes.get(id)) return 'changed';
    for (const [list, limit] of joins) if ((this.#lists.get(list)?.size ?? 0) >= limit) return { full: list };
    for (const list of leaves) {
      this.#lists.get(list)?.delete(id);
      if (this.#lists.get(list)?.size === 0) this.#lists.delete(list);
    }
    for (const [list] of joins) this.#lists.set(list, (this.#lists.get(list) ?? new Set<string>()).add(id));
    for (const member of members)
      this.#leases.set(member, Math.max(this.#leases.get(member) ?? 0, this.#clock.unixMs() + UNCONFIRMED_MS));
    if (ttlMs) this.#expiries.set(id, this.#clock.unixMs() + ttlMs);
    if (to) this.#records.set(id, to);
    else for (const map of [this.#records, this.#expiries]) map.delete(id);
    if (outcome) this.#outcomes.set(id, outcome, OUTCOME_MS);
    return 'done';
  }

  async refuse(id: string, outcome: string): ReturnType<DutyLedger['refuse']> {
    const record = this.#records.get(id) ?? '';
    if (!record && !this.#outcomes.get(id)) this.#outcomes.set(id, outcome, OUTCOME_MS);
    return { record, outcome: this.#outcomes.get(id) ?? '' };
  }

  async get(id: string): Promise<string> {
    return this.#records.get(id) ?? '';
  }

  async read(lists: string[], present: string[], leaseMs: number): Promise<string[]> {
    for (const id of present) {
      if (leaseMs > 0) this.#leases.set(id, this.#clock.unixMs() + leaseMs);
      else this.#leases.delete(id);
    }
    const ids = new Set(lists.flatMap((list) => [...(this.#lists.get(list) ?? [])]));
    return Array.from(ids, (id) => this.#records.get(id) as string);
  }

  async due(): ReturnType<DutyLedger['due']> {
    const [expired, lapsed] = [this.#expiries, this.#leases].map((deadlines) => {
      const due = [...deadlines.keys()]
        .filter((id) => (deadlines.get(id) as number) <= this.#clock.unixMs())
        .slice(0, MAX_DUE);
      for (const id of due) deadlines.set(id, this.#clock.unixMs() + CLEARING_MS);
      return due;
    });
    return { expired, lapsed };
  }

  async close(): Promise<void> {}
}
