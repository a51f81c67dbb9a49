import type { Clock } from '@kiwano/runtime/pure';
import { ExpiringMap } from './expiring-map.ts';
import {
  type Claim,
  type ClaimRequest,
  type ClaimResult,
  type GrantedClaim,
  type Heartbeat,
  type Lifetimes,
  MAX_BANS,
  RESUMES_KEPT,
  type SavedNote,
} from './registry.ts';

interface HeldClaim extends Omit<Claim, 'id'> {
  /** Absent once it is released. */
  proxy?: string;
  /** When its proxy last wrote it. */
  heardAtMs?: number;
  /** The request that made it, so that it can be repeated or undone. */
  made?: { nonce: string; answer: GrantedClaim; undo: HeldClaim | undefined };
  /** The newest first. A proxy that resumes without the registry uses connections between the two. */
  resumes?: { from: number; to: number }[];
}

/** The claims and bans of `MemoryRegistry`. It follows the scripts of `RedisClaims`, and one test runs on both. */
export class MemoryClaims {
  readonly #clock: Clock;
  readonly #claimTtlMs: number;
  readonly #silenceMs: number;
  readonly #claims: ExpiringMap<HeldClaim>;
  /** By proxy, the ids whose claims do not lapse. */
  readonly #confirmed = new Map<string, Set<string>>();
  readonly #pulses: ExpiringMap<{ alive: boolean; doubted: Set<string> }>;
  /** When each proxy is due to be swept, the earliest first. */
  readonly #holders = new Map<string, number>();
  readonly #bans: ExpiringMap<string>;
  #lastConnection = 0;

  constructor(clock: Clock, { claimTtlMs, silenceMs }: Lifetimes) {
    this.#clock = clock;
    this.#claimTtlMs = claimTtlMs;
    this.#silenceMs = silenceMs;
    this.#claims = new ExpiringMap(clock);
    this.#pulses = new ExpiringMap(clock);
    this.#bans = new ExpiringMap(clock);
  }

  async claim(request: ClaimRequest): Promise<ClaimResult> {
    const { id, proxy, nonce, mayTake = 'free', shownResume, freshResume, freshNote } = request;
    const held = this.#claims.get(id);
    if (held?.made?.nonce === nonce) return held.made.answer;
    const banned = this.#bans.get(id);
    if (banned !== undefined) return { taken: true, banned };
    const holder = held?.proxy;
    const shown = shownResume !== undefined && shownResume === held?.resume;
    const refused = (live: boolean): boolean =>
      !(live && shown) && (mayTake === 'none' || (live && mayTake === 'free'));
    let live = holder !== undefined && (holder === proxy || this.#heardWithin(held, this.#silenceMs));
    if (!shown && refused(live)) return { taken: true };
    if (holder !== undefined && holder !== proxy) live = this.#doubt(holder, id) || live;
    if (refused(live)) return { taken: true };

    const resumed = held !== undefined && live && shown;
    const connection = Math.max(this.#clock.unixMs() * 1000, this.#lastConnection + 1);
    this.#lastConnection = connection;
    const resumes = resumed
      ? [{ from: held.connection, to: connection }, ...(held.resumes ?? [])].slice(0, RESUMES_KEPT)
      : held?.resumes;
    const { resume, note } = resumed ? held : { resume: freshResume, note: freshNote };
    const previous = holder === undefined ? undefined : { proxy: holder, resumed, note };
    const answer: GrantedClaim = { taken: false, connection, previous };
    const made = { nonce, answer, undo: held && { ...held, made: undefined } };
    this.#putLapsing(id, { proxy, connection, resume, note, made, resumes, heardAtMs: this.#clock.nowMs() });
    return answer;
  }

  async release(id: string, connection: number): Promise<number | undefined> {
    const held = this.#claims.get(id);
    // A fresh login that is abandoned must not bring back an avatar that has ended.
    if (held?.made?.undo?.connection === connection && !held.made.answer.previous?.resumed)
      held.made.undo = { connection, resumes: held.resumes };
    if (held && held.connection > connection) return held.made?.answer.previous?.resumed ? held.connection : undefined;
    if (held) this.#putLapsing(id, { connection, resumes: held.resumes });
    return undefined;
  }

  async wasResumed(id: string, connection: number): Promise<boolean> {
    return this.#claims.get(id)?.resumes?.some(({ from, to }) => from <= connection && connection < to) ?? false;
  }

  async holderOf(id: string): Promise<string | undefined> {
    return this.#claims.get(id)?.proxy;
  }

  async noteOf(id: string, shownResume: string): Promise<string | undefined> {
    const held = this.#claims.get(id);
    return held?.resume === shownResume ? held.note : undefined;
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

  async banOf(id: string): Promise<string | undefined> {
    return this.#bans.get(id);
  }

  async abandon({ id, nonce }: ClaimRequest): Promise<void> {
    const made = this.#claims.get(id)?.made;
    if (made?.nonce === nonce) {
      if (made.undo) this.#putLapsing(id, made.undo);
      else this.#claims.delete(id);
    }
    const holder = this.#claims.get(id)?.proxy;
    if (holder !== undefined) this.#doubt(holder, id);
  }

  async refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]> {
    const lost: string[] = [];
    const confirmed = this.#confirmed.get(proxy) ?? new Set<string>();
    for (const { id, connection, resume, note } of claims) {
      const held = this.#claims.get(id);
      this.#lastConnection = Math.max(this.#lastConnection, connection);
      if (held && held.connection > connection) {
        lost.push(id);
        continue;
      }
      const kept: HeldClaim =
        held?.connection === connection ? held : { proxy, connection, resume, resumes: held?.resumes };
      if (kept.proxy !== proxy) continue;
      if (held?.proxy !== undefined && held.proxy !== proxy) {
        this.#confirmed.get(held.proxy)?.delete(id);
        this.#doubt(held.proxy, id);
      }
      kept.note = note ?? kept.note;
      kept.heardAtMs = this.#clock.nowMs();
      this.#claims.set(id, kept, Infinity);
      this.#confirmed.set(proxy, confirmed.add(id));
    }
    return lost;
  }

  async saveNotes(proxy: string, notes: readonly SavedNote[]): Promise<void> {
    for (const { id, connection, note } of notes) {
      const held = this.#claims.get(id);
      if (held?.proxy === proxy && held.connection === connection) held.note = note;
    }
  }

  async heartbeat(proxy: string): Promise<Heartbeat> {
    const pulse = this.#pulses.get(proxy);
    this.#pulses.set(proxy, { alive: true, doubted: new Set() }, this.#silenceMs);
    return { known: pulse?.alive ?? false, doubted: [...(pulse?.doubted ?? [])] };
  }

  async claimsOf(proxy: string): Promise<string[]> {
    return [...(this.#confirmed.get(proxy) ?? [])];
  }

  async letLapse(proxy: string, ids: readonly string[]): Promise<void> {
    for (const id of ids) {
      const held = this.#claims.get(id);
      if (held?.proxy === proxy) this.#putLapsing(id, held);
    }
  }

  async sweepClaims(proxy: string): Promise<void> {
    const enroll = (holder: string): void => {
      this.#holders.delete(holder);
      this.#holders.set(holder, this.#clock.nowMs() + this.#claimTtlMs);
    };
    enroll(proxy);
    const [[due, dueAtMs]] = this.#holders;
    if (dueAtMs > this.#clock.nowMs()) return;
    enroll(due);
    if (this.#pulses.get(due)?.alive) return;
    const confirmed = this.#confirmed.get(due) ?? new Set<string>();
    for (const id of confirmed) {
      const held = this.#claims.get(id) as HeldClaim;
      if (!this.#heardWithin(held, this.#claimTtlMs / 2)) this.#putLapsing(id, held);
    }
    if (confirmed.size === 0) for (const map of [this.#holders, this.#confirmed]) map.delete(due);
  }

  #putLapsing(id: string, claim: HeldClaim): void {
    const holder = this.#claims.get(id)?.proxy;
    if (holder !== undefined) this.#confirmed.get(holder)?.delete(id);
    this.#claims.set(id, claim, this.#claimTtlMs);
  }

  #heardWithin(claim: HeldClaim | undefined, spanMs: number): boolean {
    return (claim?.heardAtMs ?? -Infinity) + spanMs > this.#clock.nowMs();
  }

  /** Gives whether the proxy is alive. */
  #doubt(proxy: string, id: string): boolean {
    const pulse = this.#pulses.get(proxy);
    if (pulse) pulse.doubted.add(id);
    else this.#pulses.set(proxy, { alive: false, doubted: new Set([id]) }, this.#silenceMs);
    return pulse?.alive ?? false;
  }
}
