import { listingText } from './listing.ts';
import type { MEMBER_SCRIPTS } from './member-scripts.ts';
import type { RedisKeys } from './redis-keys.ts';
import type { RedisLink } from './redis-link.ts';
import {
  byId,
  type ListingChanges,
  type Member,
  type MemberAnswer,
  type MemberQuery,
  type MemberRole,
} from './registry.ts';

const KINDS = ['members', 'member-listings', 'member-deadlines', 'member-changes'];

type Link = Pick<RedisLink<keyof typeof MEMBER_SCRIPTS>, 'run' | 'noteRefusedWrite'>;
type ChangesReply = [cursor?: string, complete?: number, listed?: string[], gone?: string[]];

function toChanges(after: string, [cursor = after, complete, listed = [], gone = []]: ChangesReply): ListingChanges {
  return { cursor, complete: complete === 1, listed: listed.map((text) => JSON.parse(text)), gone };
}

/** The members of `RedisRegistry`. All roles' keys have one tag, so that a process needs only one call for them. */
export class RedisMembers {
  readonly #link: Link;
  readonly #keys: RedisKeys;
  readonly #ttlMs: number;
  readonly #keysByRole = new Map<MemberRole, string[]>();

  constructor(link: Link, keys: RedisKeys, ttlMs: number) {
    this.#link = link;
    this.#keys = keys;
    this.#ttlMs = ttlMs;
  }

  async sync(queries: readonly MemberQuery[]): Promise<MemberAnswer[]> {
    const roles = [...new Set(queries.map(({ role }) => role))];
    const asked = queries.map(({ role, announce, after, reports }) => ({
      keysAt: 1 + KINDS.length * roles.indexOf(role),
      announce: announce && [announce.id, JSON.stringify(announce), listingText(announce)],
      after,
      reports,
    }));
    const [replies, nowMs, refusal] = await this.#link.run<[unknown[], string, string]>(
      'syncMembers',
      roles.flatMap((role) => this.#keysOf(role)),
      [this.#ttlMs, JSON.stringify(asked)],
    );
    this.#link.noteRefusedWrite(refusal);
    return queries.map(({ after, reports }, index): MemberAnswer => {
      if (after !== undefined) return { changes: toChanges(after, replies[index] as ChangesReply) };
      if (!reports) return {};
      return { reports: (replies[index] as string[]).flatMap((row) => this.#toMember(row, nowMs) ?? []).sort(byId) };
    });
  }

  async report<Role extends MemberRole>(role: Role, id: string): Promise<Member<Role> | undefined> {
    const [row, nowMs] = await this.#link.run<[string | null, string]>('report', this.#keysOf(role).slice(0, 1), [id]);
    return row ? (this.#toMember(row, nowMs) as Member<Role> | undefined) : undefined;
  }

  async withdraw(role: MemberRole, id: string): Promise<void> {
    await this.#link.run('withdraw', this.#keysOf(role), [id, this.#ttlMs]);
  }

  /** Undefined if it has expired. */
  #toMember(row: string, nowMs: string): Member<MemberRole> | undefined {
    const reportedAt = Number.parseInt(row, 10);
    if (reportedAt + this.#ttlMs <= Number(nowMs)) return undefined;
    return { ...JSON.parse(row.slice(row.indexOf(' '))), reportedAt };
  }

  #keysOf(role: MemberRole): string[] {
    const keys = this.#keysByRole.get(role) ?? KINDS.map((kind) => this.#keys.key('members', kind, role));
    this.#keysByRole.set(role, keys);
    return keys;
  }
}
