import type { Clock } from '@kiwano/runtime/pure';
import { CHANGES_KEPT, listingText } from './listing.ts';
import { byId, type ListingChanges, type Member, type MemberRole, type Reports } from './registry.ts';

interface Entry {
  report: string;
  listing: string;
  reportedAt: number;
  expiresAtMs: number;
}

const toMember = ({ report, reportedAt }: Entry): Member<MemberRole> => ({ ...JSON.parse(report), reportedAt });

/** The members of one role in `MemoryRegistry`. */
export class MemoryMembers {
  readonly #clock: Clock;
  readonly #ttlMs: number;
  /** The next to expire is the first. */
  readonly #entries = new Map<string, Entry>();
  /** No member expires before this. */
  #safeUntilMs = 0;
  /** The ids of the last changes. `#version` counts them all. */
  readonly #changed: string[] = [];
  #version = 0;

  constructor(clock: Clock, ttlMs: number) {
    this.#clock = clock;
    this.#ttlMs = ttlMs;
  }

  announce(report: Reports[MemberRole]): void {
    const listing = listingText(report);
    if (this.#entries.get(report.id)?.listing !== listing) this.#noteChange(report.id);
    this.#entries.delete(report.id);
    this.#entries.set(report.id, {
      report: JSON.stringify(report),
      listing,
      reportedAt: this.#clock.unixMs(),
      expiresAtMs: this.#clock.nowMs() + this.#ttlMs,
    });
  }

  withdraw(id: string): void {
    if (this.#entries.delete(id)) this.#noteChange(id);
  }

  dropExpired(): void {
    const nowMs = this.#clock.nowMs();
    if (nowMs < this.#safeUntilMs) return;
    for (const [id, { expiresAtMs }] of this.#entries) {
      this.#safeUntilMs = expiresAtMs;
      if (expiresAtMs > nowMs) return;
      this.withdraw(id);
    }
  }

  report(id: string): Member<MemberRole> | undefined {
    const entry = this.#entries.get(id);
    return entry && toMember(entry);
  }

  reports(): Member<MemberRole>[] {
    return Array.from(this.#entries.values(), toMember).sort(byId);
  }

  changes(after: string): ListingChanges {
    const behind = after === '' ? Infinity : this.#version - Number(after);
    const complete = behind < 0 || behind > this.#changed.length;
    const changes: ListingChanges = { cursor: String(this.#version), complete, listed: [], gone: [] };
    for (const id of complete ? this.#entries.keys() : new Set(this.#changed.slice(this.#changed.length - behind))) {
      const entry = this.#entries.get(id);
      if (entry) changes.listed.push(JSON.parse(entry.listing));
      else changes.gone.push(id);
    }
    return changes;
  }

  #noteChange(id: string): void {
    this.#version++;
    if (this.#changed.push(id) > CHANGES_KEPT) this.#changed.shift();
  }
}
