import type { Clock } from '@kiwano/runtime/pure';
import type { RedisAccess } from './redis-access.ts';
import { keyIn } from './redis-keys.ts';
import { RedisLink } from './redis-link.ts';
import type { OutageLog } from './redis-refusals.ts';
import { SCRIPTS, type ScriptName } from './redis-scripts.ts';
import {
  byId,
  CLAIM_TTL_MS,
  type Claim,
  type ClaimRequest,
  type ClaimResult,
  MAX_BANS,
  MEMBER_TTL_MS,
  type Member,
  type MemberRole,
  type QuotaTerms,
  type Registry,
  type RegistryOptions,
  type Reports,
} from './registry.ts';

/** Keeps one script near a millisecond, since Redis serves nobody else meanwhile. */
const REFRESH_BATCH = 500;

export interface RedisRegistryOptions extends RegistryOptions, RedisAccess {
  world: string;
  log: OutageLog;
}

/** The registry of a fleet of processes. It connects in the background, so roles and Redis start in any order. */
export class RedisRegistry implements Registry {
  readonly clock: Clock;
  readonly memberTtlMs: number;
  readonly #claimTtlMs: number;
  readonly #silenceMs: number;
  readonly #world: string;
  readonly #link: RedisLink<ScriptName>;

  constructor(options: RedisRegistryOptions) {
    this.clock = options.clock;
    this.memberTtlMs = options.memberTtlMs ?? MEMBER_TTL_MS;
    this.#claimTtlMs = options.claimTtlMs ?? CLAIM_TTL_MS + options.resumeGraceMs;
    this.#silenceMs = Math.max(options.resumeGraceMs, this.memberTtlMs);
    this.#world = options.world;
    this.#link = new RedisLink(options, options.log, SCRIPTS);
  }

  get connected(): boolean {
    return this.#link.connected;
  }

  onConnect(listener: () => void): () => void {
    return this.#link.onConnect(listener);
  }

  async announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void> {
    const refusal = await this.#link.run<string>(
      'announce',
      [this.#key('members', role), this.#key('live-proxies')],
      [role, report.id, JSON.stringify(report), this.memberTtlMs, this.#silenceMs],
    );
    this.#link.noteRefusedWrite(refusal);
  }

  async withdraw(role: MemberRole, id: string): Promise<void> {
    await this.#link.run('withdraw', [this.#key('members', role)], [id]);
  }

  async members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]> {
    const keys = [this.#key('members', role)];
    const [rows, refusal] = await this.#link.run<[[string, string][], string]>('members', keys, [this.memberTtlMs]);
    this.#link.noteRefusedWrite(refusal);
    return rows.map(([reportedAt, report]) => ({ ...JSON.parse(report), reportedAt: Number(reportedAt) })).sort(byId);
  }

  async holdLease(name: string, holder: string, ttlMs: number): Promise<boolean> {
    return (await this.#link.run('holdLease', [this.#key('lease', name)], [holder, Math.ceil(ttlMs)])) === 1;
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    await this.#link.run('releaseLease', [this.#key('lease', name)], [holder]);
  }

  async holdQuota(name: string, holder: string, { ttlMs, limit }: QuotaTerms): Promise<boolean> {
    return (await this.#link.run('holdQuota', [this.#key('quota', name)], [holder, ttlMs, limit ?? ''])) === 1;
  }

  async releaseQuota(name: string, holder: string): Promise<void> {
    await this.#link.run('releaseQuota', [this.#key('quota', name)], [holder]);
  }

  async claim(request: ClaimRequest): Promise<ClaimResult> {
    const { id, proxy, nonce, mayTake = 'free', shownResume = '', freshResume = '', freshNote = '' } = request;
    const terms = [nonce, mayTake, shownResume, freshResume, freshNote];
    const answer = await this.#runOnClaims<(string | null)[] | string | null>('claim', proxy, [id], terms, [
      this.#key('ban', id),
    ]);
    if (typeof answer === 'string') return { taken: true, banned: answer };
    if (!answer) return { taken: true };
    const [connection, outcome, note] = answer;
    const previous = outcome ? { resumed: outcome === 'resumed', note: note || undefined } : undefined;
    return { taken: false, connection: Number(connection), previous };
  }

  async release(id: string, connection: number): Promise<number | undefined> {
    const resumedBy = await this.#link.run<string | null>('releaseClaim', [this.#key('online', id)], [connection]);
    return resumedBy ? Number(resumedBy) : undefined;
  }

  async wasResumed(id: string, connection: number): Promise<boolean> {
    return (await this.#link.run<number>('wasResumed', [this.#key('online', id)], [connection])) === 1;
  }

  async holderOf(id: string): Promise<string | undefined> {
    return (await this.#link.run<string | null>('holderOf', [this.#key('online', id)], [])) ?? undefined;
  }

  async ban(id: string, durationMs: number, reason: string): Promise<boolean> {
    return (
      (await this.#link.run('ban', [this.#key('bans'), this.#key('ban', id)], [id, durationMs, reason, MAX_BANS])) === 1
    );
  }

  async unban(id: string): Promise<void> {
    await this.#link.run('unban', [this.#key('bans'), this.#key('ban', id)], [id]);
  }

  async abandon({ id, nonce }: ClaimRequest): Promise<void> {
    await this.#link.run('abandonClaim', [this.#key('online', id)], [nonce]);
  }

  async refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]> {
    // All batches leave at once: one that left after a later release would bring the claim back.
    const batches = Array.from({ length: Math.ceil(claims.length / REFRESH_BATCH) }, async (_, index) => {
      const batch = claims.slice(index * REFRESH_BATCH, (index + 1) * REFRESH_BATCH);
      const ids = batch.map(({ id }) => id);
      const fields = batch.flatMap(({ connection, resume = '', note = '' }) => [connection, resume, note]);
      const lost = await this.#runOnClaims<number[]>('refreshClaims', proxy, ids, fields);
      return lost.map((place) => ids[place]);
    });
    return (await Promise.all(batches)).flat();
  }

  async close(): Promise<void> {
    this.#link.close();
  }

  #runOnClaims<Reply>(
    script: 'claim' | 'refreshClaims',
    proxy: string,
    ids: string[],
    args: (string | number)[],
    lastKeys: string[] = [],
  ): Promise<Reply> {
    const keys = [this.#key('live-proxies'), this.#key('last-connection'), ...ids.map((id) => this.#key('online', id))];
    return this.#link.run(script, [...keys, ...lastKeys], [proxy, this.#silenceMs, this.#claimTtlMs, ...args]);
  }

  #key(kind: string, name?: string): string {
    return keyIn(this.#world, kind, name);
  }
}
