import type { Clock } from '@kiwano/runtime/pure';

export interface ShardReport {
  id: string;
  address: string;
  status: 'idle' | 'active' | 'draining';
  hosted: number;
  outBorder: number;
  /** Avatars handed to other shards since it started. */
  transfers: number;
  barycenter: { x: number; y: number } | null;
  /** The share of the tick budget in use. */
  busy: number;
  late: boolean;
  geometry: string;
  k: number;
}

export interface ProxyReport {
  id: string;
  url: string;
  connections: number;
  /** More than its connections if it serves gateways. */
  avatars?: number;
  /** A sample of where its players are, in order. See `placeKey`. */
  places?: string[];
  /** The ids of the shards that it has links to. */
  shards?: string[];
  accepting: boolean;
}

export interface DispatcherReport {
  id: string;
  address: string;
}

/** By role. A feature that has a role of its own adds its report to this interface. */
export interface Reports {
  shard: ShardReport;
  proxy: ProxyReport;
  dispatcher: DispatcherReport;
}

export type MemberRole = keyof Reports;

/** A member's last report, and when it arrived, in Unix milliseconds on the registry's clock. */
export type Member<Role extends MemberRole> = Reports[Role] & { reportedAt: number };

/** The parts of a report that change all the time. A feature's role keeps its own under `load`. */
export const LOAD_FIELDS = [
  'hosted',
  'outBorder',
  'transfers',
  'barycenter',
  'busy',
  'late',
  'connections',
  'avatars',
  'places',
  'shards',
  'load',
] as const;

/** The rest of a report. Every change of it goes to everybody who follows the role, so it must change rarely. */
export type Listing<Role extends MemberRole> = Omit<Reports[Role], (typeof LOAD_FIELDS)[number]> & { id: string };

export interface ListingChanges {
  /** For the next query's `after`. */
  cursor: string;
  /** Whether `listed` has every member, and not only those that are new or have changed. */
  complete: boolean;
  listed: Listing<MemberRole>[];
  gone: string[];
}

/** One thing to tell or ask about the members of a role. */
export interface MemberQuery {
  role: MemberRole;
  announce?: Reports[MemberRole];
  /** Asks how the listings have changed since this cursor. An empty one, or one that is not kept, gets them all. */
  after?: string;
  /** Asks for every whole report. */
  reports?: boolean;
}

export interface MemberAnswer {
  changes?: ListingChanges;
  reports?: Member<MemberRole>[];
}

/** What a join has to show for an id. Resumes appear here only as digests. */
export interface ClaimTerms {
  /** The resume that the client shows. If it is the holder's, the claim passes on, and keeps its resume and note. */
  shownResume?: string;
  /** The resume and the note of the claim otherwise. */
  freshResume?: string;
  freshNote?: string;
  /** What a join may take without the holder's resume: a free id (the default), any id, or none. */
  mayTake?: 'free' | 'any' | 'none';
}

export interface ClaimRequest extends ClaimTerms {
  id: string;
  proxy: string;
  /** Unique to one join, so that the request is safe to repeat. */
  nonce: string;
}

/** An id that is online. `connection` grows from each claim of the id to the next. */
export interface Claim {
  id: string;
  connection: number;
  resume?: string;
  /** What the holder wants the proxy that resumes it to know, in one line. */
  note?: string;
}

export type SavedNote = Required<Omit<Claim, 'resume'>>;

export interface GrantedClaim {
  taken: false;
  connection: number;
  /** Present if another connection held the id, whose avatar may still be in the world. */
  previous?: { proxy: string; resumed: boolean; note?: string };
}

export interface Heartbeat {
  /** False if the proxy had been silent for too long, or the registry has lost its data. Any claim may be gone then. */
  known: boolean;
  /** The ids that another connection has been about to take since the last heartbeat. */
  doubted: string[];
}

export type ClaimResult = GrantedClaim | { taken: true /** The ban's reason, if there is one. */; banned?: string };

export interface QuotaTerms {
  ttlMs: number;
  limit?: number;
}

export interface RegistryOptions {
  clock: Clock;
  /** A proxy's claims are free once it has been silent for this long, and at least for `memberTtlMs`. */
  resumeGraceMs: number;
  memberTtlMs?: number;
  claimTtlMs?: number;
}

/** Ten missed announcements: a long garbage collection does not drop a member. */
export const MEMBER_TTL_MS = 3000;

/** Clears away claims that no proxy has confirmed, or that their proxy has left behind. They get the grace on top. */
export const CLAIM_TTL_MS = 60_000;

/** Of each id. A proxy that has missed more of them takes its connection for the last of its avatar. */
export const RESUMES_KEPT = 8;

export const MAX_BANS = 1_000_000;

/** The registry did not answer. A write may or may not have happened, and is safe to repeat. */
export class RegistryUnavailableError extends Error {
  override name = 'RegistryUnavailableError';
}

/**
 * What the roles of one world share: who they are, leases, and who is online. All of it can be rebuilt from the
 * roles themselves, but for bans. Calls fail fast with `RegistryUnavailableError`, and never queue.
 */
export interface Registry {
  /** The clock of this process, by which its routines run. */
  readonly clock: Clock;
  readonly connected: boolean;
  readonly memberTtlMs: number;
  /** Calls `listener` whenever the registry becomes reachable, perhaps empty. The result unsubscribes. */
  onConnect(listener: () => void): () => void;

  announce<Role extends MemberRole>(role: Role, report: Reports[Role]): Promise<void>;
  withdraw(role: MemberRole, id: string): Promise<void>;
  /** Those announced within `memberTtlMs`, in order of id. */
  members<Role extends MemberRole>(role: Role): Promise<Member<Role>[]>;
  /** One member's whole report. */
  report<Role extends MemberRole>(role: Role, id: string): Promise<Member<Role> | undefined>;
  /** Several announcements and polls in one call. */
  syncMembers(queries: readonly MemberQuery[]): Promise<MemberAnswer[]>;

  /** Acquires or renews. A failover can grant a lease twice, so it must not be what keeps data safe. */
  holdLease(name: string, holder: string, ttlMs: number): Promise<boolean>;
  releaseLease(name: string, holder: string): Promise<void>;

  /** Gives `holder` one of `limit` places, or keeps the one that it has, for at least `ttlMs`. False if all are taken. */
  holdQuota(name: string, holder: string, terms: QuotaTerms): Promise<boolean>;
  releaseQuota(name: string, holder: string): Promise<void>;

  /** The claim lapses unless `refreshClaims` confirms it. The holder that it may replace gets the id as `doubted`. */
  claim(request: ClaimRequest): Promise<ClaimResult>;
  /**
   * Frees the id and ends its resume, unless a later connection holds it by now. Earlier ones cannot bring it back.
   * Returns that later connection if it came by a resume, and so has the same avatar.
   */
  release(id: string, connection: number): Promise<number | undefined>;
  /** Whether a resume has taken the avatar from this connection, whatever has become of it since. */
  wasResumed(id: string, connection: number): Promise<boolean>;
  /** Undoes a `claim` whose answer never came: the id goes back to whoever held it. */
  abandon(request: ClaimRequest): Promise<void>;
  /** Confirms or recreates claims, which then last. Returns the ids that a later connection holds. */
  refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]>;
  /**
   * Replaces the notes of claims, at far less cost than `refreshClaims`. It confirms and recreates none. It ignores
   * those that have passed to another connection, and does not say which.
   */
  saveNotes(proxy: string, notes: readonly SavedNote[]): Promise<void>;

  /** Keeps all of a proxy's claims from becoming free. */
  heartbeat(proxy: string): Promise<Heartbeat>;
  /** The ids whose claims a proxy has confirmed. */
  claimsOf(proxy: string): Promise<string[]>;
  /** Takes back the proxy's confirmation of these claims. */
  letLapse(proxy: string, ids: readonly string[]): Promise<void>;
  /** Lets the claims of a proxy lapse that has long stopped calling this. `proxy` is the caller. */
  sweepClaims(proxy: string): Promise<void>;
  /** The proxy that has claimed an id. */
  holderOf(id: string): Promise<string | undefined>;
  /** The note of an id's claim, without claiming it. Undefined unless `shownResume` is that claim's. */
  noteOf(id: string, shownResume: string): Promise<string | undefined>;

  /** Refuses every claim of the id for so long. False if `MAX_BANS` others are banned. */
  ban(id: string, durationMs: number, reason: string): Promise<boolean>;
  unban(id: string): Promise<void>;
  /** The reason, if the id is banned. */
  banOf(id: string): Promise<string | undefined>;

  close(): Promise<void>;
}

/** How long things last in a registry with these options. */
export interface Lifetimes {
  memberTtlMs: number;
  claimTtlMs: number;
  silenceMs: number;
}

export function lifetimesOf({ resumeGraceMs, memberTtlMs = MEMBER_TTL_MS, claimTtlMs }: RegistryOptions): Lifetimes {
  return {
    memberTtlMs,
    claimTtlMs: claimTtlMs ?? CLAIM_TTL_MS + resumeGraceMs,
    silenceMs: Math.max(resumeGraceMs, memberTtlMs),
  };
}

export function byId(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}

/** For `catch`, where the work is tried again anyway. Any other error is a bug, and is thrown on. */
export function ignoreOutage(error: unknown): undefined {
  if (error instanceof RegistryUnavailableError) return undefined;
  throw error;
}
