import type { Clock } from '@kiwano/runtime/pure';
import { ExpiringMap } from './expiring-map.ts';
import { MemoryClaims } from './memory-claims.ts';
import { MemoryMembers } from './memory-members.ts';
import {
  lifetimesOf,
  type Member,
  type MemberAnswer,
  type MemberQuery,
  type MemberRole,
  type QuotaTerms,
  type Registry,
  type RegistryOptions,
  type Reports,
} from './registry.ts';

/** The registry of a fleet that lives in one process. */
export class MemoryRegistry extends MemoryClaims implements Registry {
  readonly connected = true;
  readonly memberTtlMs: number;
  readonly clock: Clock;
  readonly #members = new Map<MemberRole, MemoryMembers>();
  readonly #leases: ExpiringMap<string>;
  /** By name and holder, when the place lapses. */
  readonly #quotas = new Map<string, Map<string, number>>();

  constructor(options: RegistryOptions) {
    const lifetimes = lifetimesOf(options);
    super(options.clock, lifetimes);
    this.clock = options.clock;
    this.memberTtlMs = lifetimes.memberTtlMs;
    this.#leases = new ExpiringMap(options.clock);
  }

  onConnect(): () => void {
    return () => {};
  }

  async announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void> {
    this.#membersOf(role).announce(report);
  }

  async withdraw(role: MemberRole, id: string): Promise<void> {
    this.#membersOf(role).withdraw(id);
  }

  async members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]> {
    return this.#membersOf(role).reports() as unknown as Member<Role>[];
  }

  async report<Role extends MemberRole>(role: Role, id: string): Promise<Member<Role> | undefined> {
    return this.#membersOf(role).report(id) as Member<Role> | undefined;
  }

  async syncMembers(queries: readonly MemberQuery[]): Promise<MemberAnswer[]> {
    for (const { role, announce } of queries) if (announce) this.#membersOf(role).announce(announce);
    return queries.map(({ role, after, reports }) => ({
      changes: after === undefined ? undefined : this.#membersOf(role).changes(after),
      reports: reports ? this.#membersOf(role).reports() : undefined,
    }));
  }

  async holdLease(name: string, holder: string, ttlMs: number): Promise<boolean> {
    if ((this.#leases.get(name) ?? holder) !== holder) return false;
    this.#leases.set(name, holder, ttlMs);
    return true;
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    if (this.#leases.get(name) === holder) this.#leases.delete(name);
  }

  async holdQuota(name: string, holder: string, { ttlMs, limit = Infinity }: QuotaTerms): Promise<boolean> {
    const nowMs = this.clock.unixMs();
    const places = new Map([...(this.#quotas.get(name) ?? [])].filter(([, untilMs]) => untilMs > nowMs));
    this.#quotas.set(name, places);
    if (!places.has(holder) && places.size >= limit) return false;
    places.set(holder, Math.max(places.get(holder) ?? 0, nowMs + ttlMs));
    return true;
  }

  async releaseQuota(name: string, holder: string): Promise<void> {
    this.#quotas.get(name)?.delete(holder);
  }

  async close(): Promise<void> {}

  #membersOf(role: MemberRole): MemoryMembers {
    const members = this.#members.get(role) ?? new MemoryMembers(this.clock, this.memberTtlMs);
    this.#members.set(role, members);
    members.dropExpired();
    return members;
  }
}
