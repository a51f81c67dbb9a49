import { ExpiringMap } from './expiring-map.ts';
import {
  byId,
  CLAIM_TTL_MS,
  type Claim,
  type ClaimRequest,
  type ClaimResult,
  MEMBER_TTL_MS,
  type Member,
  type MemberRole,
  type Registry,
  type RegistryOptions,
  type Reports,
} from './registry.ts';

/** The registry of a fleet that lives in one process. */
export class MemoryRegistry implements Registry {
  readonly connected = true;
  readonly memberTtlMs: number;
  readonly #claimTtlMs: number;
  readonly #silenceMs: number;
  readonly #members: { [Role in MemberRole]: ExpiringMap<Member<Role>> } = {
    shard: new ExpiringMap(),
    proxy: new ExpiringMap(),
    dispatcher: new ExpiringMap(),
  };
  readonly #leases = new ExpiringMap<string>();
  readonly #claims = new ExpiringMap<{ proxy: string; connection: number; nonce?: string }>();
  readonly #liveProxies = new ExpiringMap<true>();
  #lastConnection = 0;

  constructor({ resumeGraceMs, memberTtlMs = MEMBER_TTL_MS, claimTtlMs = CLAIM_TTL_MS }: RegistryOptions) {
    this.memberTtlMs = memberTtlMs;
    this.#claimTtlMs = claimTtlMs;
    this.#silenceMs = Math.max(resumeGraceMs, memberTtlMs);
  }

  onConnect(): () => void {
    return () => {};
  }

  async announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void> {
    this.#members[role].set(report.id, { ...structuredClone(report), reportedAt: Date.now() }, this.memberTtlMs);
    if (role === 'proxy') this.#heardFrom(report.id);
  }

  async withdraw(role: MemberRole, id: string): Promise<void> {
    this.#members[role].delete(id);
  }

  async members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]> {
    return structuredClone(this.#members[role].values()).sort(byId);
  }

  async holdLease(name: string, holder: string, ttlMs: number): Promise<boolean> {
    if ((this.#leases.get(name) ?? holder) !== holder) return false;
    this.#leases.set(name, holder, ttlMs);
    return true;
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    if (this.#leases.get(name) === holder) this.#leases.delete(name);
  }

  async claim({ id, proxy, nonce }: ClaimRequest): Promise<ClaimResult> {
    this.#heardFrom(proxy);
    const held = this.#claims.get(id);
    if (held?.nonce === nonce) return { taken: false, connection: held.connection };
    if (held && this.#liveProxies.get(held.proxy)) return { taken: true };
    const connection = Math.max(Date.now() * 1000, this.#lastConnection + 1);
    this.#lastConnection = connection;
    this.#claims.set(id, { proxy, nonce, connection }, this.#claimTtlMs);
    return { taken: false, connection };
  }

  async release(id: string, connection: number): Promise<void> {
    if (this.#claims.get(id)?.connection === connection) this.#claims.delete(id);
  }

  async abandon({ id, nonce }: ClaimRequest): Promise<void> {
    if (this.#claims.get(id)?.nonce === nonce) this.#claims.delete(id);
  }

  async refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]> {
    this.#heardFrom(proxy);
    const lost: string[] = [];
    for (const { id, connection } of claims) {
      const held = this.#claims.get(id);
      if (held && held.connection > connection) lost.push(id);
      else this.#claims.set(id, held?.connection === connection ? held : { proxy, connection }, this.#claimTtlMs);
      this.#lastConnection = Math.max(this.#lastConnection, connection);
    }
    return lost;
  }

  async close(): Promise<void> {}

  #heardFrom(proxy: string): void {
    this.#liveProxies.set(proxy, true, this.#silenceMs);
  }
}
