import type { Clock } from '@kiwano/runtime/pure';
import type { RedisAccess } from './redis-access.ts';
import { RedisClaims } from './redis-claims.ts';
import { RedisKeys } from './redis-keys.ts';
import { RedisLink } from './redis-link.ts';
import { RedisMembers } from './redis-members.ts';
import type { OutageLog } from './redis-refusals.ts';
import { SCRIPTS, type ScriptName } from './redis-scripts.ts';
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

export interface RedisRegistryOptions extends RegistryOptions, RedisAccess {
  world: string;
  log: OutageLog;
}

/** The registry of a fleet of processes. It connects in the background, so roles and Redis start in any order. */
export class RedisRegistry extends RedisClaims implements Registry {
  readonly clock: Clock;
  readonly memberTtlMs: number;
  readonly #keys: RedisKeys;
  readonly #link: RedisLink<ScriptName>;
  readonly #members: RedisMembers;

  constructor(options: RedisRegistryOptions) {
    const [link, keys] = [new RedisLink(options, options.log, SCRIPTS, { patient: false }), new RedisKeys(options)];
    const lifetimes = lifetimesOf(options);
    super(link, keys, lifetimes);
    this.clock = options.clock;
    this.memberTtlMs = lifetimes.memberTtlMs;
    this.#keys = keys;
    this.#link = link;
    this.#members = new RedisMembers(link, keys, lifetimes.memberTtlMs);
  }

  get connected(): boolean {
    return this.#link.connected;
  }

  /** Whether it reaches every primary. */
  get whole(): boolean {
    return this.#link.whole;
  }

  onConnect(listener: () => void): () => void {
    return this.#link.onConnect(listener);
  }

  async announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void> {
    await this.#members.sync([{ role, announce: report }]);
  }

  withdraw(role: MemberRole, id: string): Promise<void> {
    return this.#members.withdraw(role, id);
  }

  async members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]> {
    return (await this.#members.sync([{ role, reports: true }]))[0].reports as unknown as Member<Role>[];
  }

  report<Role extends MemberRole>(role: Role, id: string): Promise<Member<Role> | undefined> {
    return this.#members.report(role, id);
  }

  syncMembers(queries: readonly MemberQuery[]): Promise<MemberAnswer[]> {
    return this.#members.sync(queries);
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

  async close(): Promise<void> {
    this.#link.close();
  }

  #key(kind: string, name: string): string {
    return this.#keys.key(`${kind}:${name}`, kind, name);
  }
}
