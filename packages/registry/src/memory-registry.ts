import type { Clock } from '@kiwano/runtime/pure';
import { ExpiringMap } from './expiring-map.ts';
import {
  byId,
  CLAIM_TTL_MS,
  type Claim,
  type ClaimRequest,
  type ClaimResult,
  type GrantedClaim,
  MAX_BANS,
  MEMBER_TTL_MS,
  type Member,
  type MemberRole,
  type QuotaTerms,
  RESUMES_KEPT,
  type Registry,
  type RegistryOptions,
  type Reports,
} from './registry.ts';

interface HeldClaim extends Omit<Claim, 'id'> {
  /** Absent once it is released. */
  proxy?: string;
  /** The request that made it, so that it can be repeated or undone. */
  made?: { nonce: string; answer: GrantedClaim; undo: HeldClaim | undefined };
}

/** The registry of a fleet that lives in one process. */
export class MemoryRegistry implements Registry {
  readonly connected = true;
  readonly memberTtlMs: number;
  readonly #claimTtlMs: number;
  readonly #silenceMs: number;
  readonly clock: Clock;
  readonly #members = new Map<MemberRole, ExpiringMap<unknown>>();
  readonly #leases: ExpiringMap<string>;
  /** By name and holder, when the place lapses. */
  readonly #quotas = new Map<string, Map<string, number>>();
  readonly #claims: ExpiringMap<HeldClaim>;
  /** By id, the newest first. A proxy that resumes without the registry uses connections between the two. */
  readonly #resumes: ExpiringMap<{ from: number; to: number }[]>;
  readonly #liveProxies: ExpiringMap<true>;
  readonly #bans: ExpiringMap<string>;
  #lastConnection = 0;

  constructor({ clock, resumeGraceMs, memberTtlMs = MEMBER_TTL_MS, claimTtlMs }: RegistryOptions) {
    this.clock = clock;
    this.#leases = new ExpiringMap(clock);
    this.#claims = new ExpiringMap(clock);
    this.#resumes = new ExpiringMap(clock);
    this.#bans = new ExpiringMap(clock);
    this.#liveProxies = new ExpiringMap(clock);
    this.memberTtlMs = memberTtlMs;
    this.#claimTtlMs = claimTtlMs ?? CLAIM_TTL_MS + resumeGraceMs;
    this.#silenceMs = Math.max(resumeGraceMs, memberTtlMs);
  }

  onConnect(): () => void {
    return () => {};
  }

  async announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void> {
    this.#membersOf(role).set(
      report.id,
      { ...structuredClone(report), reportedAt: this.clock.unixMs() },
      this.memberTtlMs,
    );
    if (role === 'proxy') this.#heardFrom(report.id);
  }

  async withdraw(role: MemberRole, id: string): Promise<void> {
    this.#membersOf(role).delete(id);
  }

  async members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]> {
    return structuredClone(this.#membersOf(role).values()).sort(byId);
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

  async claim(request: ClaimRequest): Promise<ClaimResult> {
    const { id, proxy, nonce, mayTake = 'free', shownResume, freshResume, freshNote } = request;
    this.#heardFrom(proxy);
    const held = this.#claims.get(id);
    if (held?.made?.nonce === nonce) return held.made.answer;
    const banned = this.#bans.get(id);
    if (banned !== undefined) return { taken: true, banned };
    const live = held?.proxy !== undefined && this.#liveProxies.get(held.proxy) === true;
    const resumed = live && shownResume !== undefined && shownResume === held.resume;
    if (!resumed && (mayTake === 'none' || (live && mayTake === 'free'))) return { taken: true };

    const connection = Math.max(this.clock.unixMs() * 1000, this.#lastConnection + 1);
    this.#lastConnection = connection;
    if (resumed) {
      const resumes = [{ from: held.connection, to: connection }, ...(this.#resumes.get(id) ?? [])];
      this.#resumes.set(id, resumes.slice(0, RESUMES_KEPT), this.#claimTtlMs);
    }
    const { resume, note } = resumed ? held : { resume: freshResume, note: freshNote };
    const undo = held && { ...held, made: undefined };
    const previous = held?.proxy === undefined ? undefined : { resumed, note };
    const answer: GrantedClaim = { taken: false, connection, previous };
    this.#claims.set(id, { proxy, connection, resume, note, made: { nonce, answer, undo } }, this.#claimTtlMs);
    return answer;
  }

  async release(id: string, connection: number): Promise<number | undefined> {
    const held = this.#claims.get(id);
    // A fresh login that is abandoned must not bring back an avatar that has ended.
    if (held?.made?.undo?.connection === connection && !held.made.answer.previous?.resumed)
      held.made.undo = { connection };
    if (held && held.connection > connection) return held.made?.answer.previous?.resumed ? held.connection : undefined;
    if (held) this.#claims.set(id, { connection }, this.#claimTtlMs);
    return undefined;
  }

  async wasResumed(id: string, connection: number): Promise<boolean> {
    return this.#resumes.get(id)?.some(({ from, to }) => from <= connection && connection < to) ?? false;
  }

  async holderOf(id: string): Promise<string | undefined> {
    return this.#claims.get(id)?.proxy;
  }

  async ban(id: string, durationMs: number, reason: string): Promise<boolean> {
    const full = this.#bans.size >= MAX_BANS && this.#bans.values().length >= MAX_BANS;
    if (full && this.#bans.get(id) === undefined) return false;
    this.#bans.set(id, reason, durationMs);
    return true;
  }

  async unban(id: string): Promise<void> {
    this.#bans.delete(id);
  }

  async abandon({ id, nonce }: ClaimRequest): Promise<void> {
    const made = this.#claims.get(id)?.made;
    if (made?.nonce !== nonce) return;
    if (made.answer.previous?.resumed) this.#resumes.get(id)?.shift();
    if (made.undo) this.#claims.set(id, made.undo, this.#claimTtlMs);
    else this.#claims.delete(id);
  }

  async refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]> {
    this.#heardFrom(proxy);
    const lost: string[] = [];
    for (const { id, connection, resume, note } of claims) {
      const held = this.#claims.get(id);
      this.#lastConnection = Math.max(this.#lastConnection, connection);
      if (held && held.connection > connection) lost.push(id);
      else {
        const kept: HeldClaim = held?.connection === connection ? held : { proxy, connection, resume };
        kept.note = note ?? kept.note;
        this.#claims.set(id, kept, this.#claimTtlMs);
      }
    }
    return lost;
  }

  async close(): Promise<void> {}

  #membersOf<Role extends MemberRole>(role: Role): ExpiringMap<Member<Role>> {
    if (!this.#members.has(role)) this.#members.set(role, new ExpiringMap(this.clock));
    return this.#members.get(role) as ExpiringMap<Member<Role>>;
  }

  #heardFrom(proxy: string): void {
    this.#liveProxies.set(proxy, true, this.#silenceMs);
  }
}
