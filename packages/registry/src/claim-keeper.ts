import type { Timer } from '@kiwano/runtime/pure';
import { partOf } from './parts.ts';
import {
  CLAIM_TTL_MS,
  type Claim,
  type ClaimResult,
  type ClaimTerms,
  ignoreOutage,
  type Registry,
  RegistryUnavailableError,
  type SavedNote,
} from './registry.ts';
import { Routine } from './routine.ts';

/** Several sweeps can fail before the others take this proxy for dead. */
const SWEEP_MS = CLAIM_TTL_MS / 6;

/** The time between heartbeats. A proxy hears that it has lost an id after one to two turns. */
const TURN_MS = 300;

/** Longer than an avatar takes to reach a shard. */
const CONFIRM_AFTER_TURNS = 3;

/**
 * A doubt comes ahead of the other's claim, which may take as long as a call can. The first look waits a turn, so that
 * the shards can pass a resumed avatar on before this proxy drops it.
 */
const LOOK_AFTER_TURNS = [1, 2, 9];

/** With `saveSoon`, ids take turns in so many groups, since an urgent write would wait behind a write of them all. */
const SOON_TURNS = 6;

/** A note that nobody saves is looked at once in so many turns. */
const TURNS_PER_NOTE_SCAN = 33;

/** More than a proxy has connections. Past it, claims that could not be released are left to lapse. */
const MAX_OWED = 100_000;
const RETRY_BATCH = 500;

/** Refreshing so many takes a proxy a few milliseconds. All at once would hold up a tick. */
const REFRESH_SLICE = 250;

export interface ClaimKeeperOptions {
  proxy: string;
  /** A later connection has the id, and the shards have not said so yet. The claim is already forgotten. */
  onLost(claim: Claim): void;
  /** Asked at each write of a claim, and every ten seconds. Only a note that has changed is a reason to write. */
  noteOf?(id: string, connection: number): string | undefined;
  sweepMs?: number;
}

/**
 * One proxy's claims. Each is confirmed once, and one heartbeat then keeps them all. A claim is written again only if
 * its note has changed, if another connection may have taken it, or if the registry may have lost it. An outage leaves
 * no id locked.
 */
export class ClaimKeeper {
  readonly #registry: Registry;
  readonly #options: ClaimKeeperOptions;
  /** Each `note` is the one that was last stored, or is about to be. */
  readonly #held = new Map<string, Omit<Claim, 'id'>>();
  /** The ids to write in each of the next turns. */
  readonly #due: (Set<string> | undefined)[] = [];
  /** The ids of `saveSoon`, by group. */
  readonly #soon = Array.from({ length: SOON_TURNS }, () => new Set<string>());
  /** The ids whose last write failed, or may have been lost. */
  readonly #unsure = new Set<string>();
  /** Whether the registry may have claims of this proxy whose release it has lost. */
  #mayHaveStrays = false;
  #hasClaimed = false;
  /** A proxy without claims is `idle`, and has no heartbeat. */
  #lastHeartbeat: 'idle' | 'answered' | 'failed' = 'idle';
  #turns = 0;
  /** The ids whose notes this scan has yet to look at. */
  #unscanned: string[] = [];
  /** For each id, the releases that the registry has not confirmed. */
  readonly #owed = new Map<string, Set<() => Promise<unknown>>>();
  /** The ids for the next write of `refreshNow`, and its outcome. */
  #urgent: { ids: Set<string>; done: Promise<boolean> } | undefined;
  readonly #timer: Timer;
  readonly #unsubscribe: () => void;
  readonly #beating: Routine;
  readonly #repairing: Routine;
  readonly #retrying: Routine;
  readonly #sweeping: Routine;

  constructor(registry: Registry, options: ClaimKeeperOptions) {
    this.#registry = registry;
    this.#options = options;
    // Ahead of the routines, so that the claims are the first thing that an empty registry hears of.
    this.#unsubscribe = registry.onConnect(() => this.#doubtAll());
    this.#timer = registry.clock.every(TURN_MS, () => this.#turn());
    this.#retrying = new Routine(registry, TURN_MS, () => this.#settleAll());
    this.#beating = new Routine(registry, TURN_MS, () => this.#beat());
    this.#repairing = new Routine(registry, TURN_MS, () => this.#repair());
    this.#sweeping = new Routine(registry, options.sweepMs ?? SWEEP_MS, () => registry.sweepClaims(options.proxy));
  }

  /** Rejects with `RegistryUnavailableError` during an outage, and then the id is not claimed. */
  async claim(id: string, terms: ClaimTerms = {}): Promise<ClaimResult> {
    const held = this.#held.get(id);
    if (held && terms.mayTake !== 'any' && terms.shownResume === undefined) return { taken: true };
    if (!this.#registry.connected) return this.#resumeAlone(id, terms);
    if (this.#owed.has(id)) await this.#settle(id);
    const request = { ...terms, id, proxy: this.#options.proxy, nonce: crypto.randomUUID() };
    const result = await this.#registry.claim(request).catch((error: unknown) => {
      // The claim may have been made, and only its answer lost.
      this.#owe(id, () => this.#registry.abandon(request));
      this.#doubt(id);
      throw error;
    });
    if (result.taken) return result;
    if (this.#retrying.stopped) await this.#registry.abandon(request);
    else {
      const kept = result.previous?.resumed
        ? { resume: terms.shownResume, note: result.previous.note }
        : { resume: terms.freshResume, note: terms.freshNote };
      this.#held.set(id, { connection: result.connection, ...kept });
      this.#hasClaimed = true;
      this.#writeAfter(CONFIRM_AFTER_TURNS, id);
    }
    return result;
  }

  /** As far as this proxy knows. */
  holds(id: string, connection: number): boolean {
    return this.#held.get(id)?.connection === connection;
  }

  /** For a note that cannot wait for the next scan. Calls of one moment share a write. False during an outage. */
  refreshNow(id: string): Promise<boolean> {
    if (!this.#urgent) {
      const ids = new Set<string>();
      const done = Promise.resolve().then(() => {
        this.#urgent = undefined;
        return this.#refreshSome([...ids]);
      });
      this.#urgent = { ids, done };
    }
    this.#urgent.ids.add(id);
    return this.#urgent.done;
  }

  /** For a note that changes all the time. It is written within 2 s, in one call with the others that are due then. */
  saveSoon(id: string): void {
    this.#soon[partOf(id, SOON_TURNS)].add(id);
  }

  /** Frees the id now, or as soon as the registry is back. */
  release(id: string, connection: number): void {
    if (this.#held.get(id)?.connection !== connection) return;
    this.#held.delete(id);
    this.#unsure.delete(id);
    this.#owe(id, () => this.#registry.release(id, connection));
    this.#settle(id).catch(ignoreOutage);
  }

  /**
   * Releases every claim, with one attempt: a silent proxy's claims become free anyway. With `keep`, they
   * stay instead for the grace period from now, to be resumed on other proxies.
   */
  async stop({ keep }: { keep: boolean } = { keep: false }): Promise<void> {
    this.#timer.cancel();
    this.#unsubscribe();
    await Promise.all([this.#beating, this.#repairing, this.#retrying, this.#sweeping].map((one) => one.stop()));
    if (keep) await this.#leaveBehind().catch(ignoreOutage);
    else for (const [id, { connection }] of this.#held) this.#owe(id, () => this.#registry.release(id, connection));
    this.#held.clear();
    await this.#settleAll().catch(ignoreOutage);
  }

  /** A proxy knows the resumes of its own avatars without the registry, which learns of this when it is back. */
  #resumeAlone(id: string, { shownResume }: ClaimTerms): ClaimResult {
    const held = this.#held.get(id);
    if (shownResume === undefined || held?.resume !== shownResume || this.#owed.has(id))
      throw new RegistryUnavailableError('the registry is not connected');
    this.#unsure.add(id);
    // The avatar may still be on its way in, and then only the note has its fields.
    const previous = { proxy: this.#options.proxy, resumed: true, note: held.note };
    return { taken: false, connection: ++held.connection, previous };
  }

  #turn(): void {
    const ids = this.#due.shift() ?? new Set<string>();
    const soon = this.#soon[this.#turns % SOON_TURNS];
    const turnsLeft = TURNS_PER_NOTE_SCAN - (this.#turns++ % TURNS_PER_NOTE_SCAN);
    if (turnsLeft === TURNS_PER_NOTE_SCAN) this.#unscanned = [...this.#held.keys()];
    for (const id of this.#unscanned.splice(0, Math.ceil(this.#unscanned.length / turnsLeft))) {
      const held = this.#held.get(id);
      if (!held || this.#soon[partOf(id, SOON_TURNS)].has(id) || this.#due.some((later) => later?.has(id))) continue;
      if ((this.#options.noteOf?.(id, held.connection) ?? held.note) !== held.note) ids.add(id);
    }
    if (ids.size > 0) void this.#refreshSome([...ids]);
    for (const id of ids) soon.delete(id);
    void this.#inSlices([...soon], (slice) => this.#saveNotes(slice));
    soon.clear();
  }

  async #beat(): Promise<void> {
    const before = this.#lastHeartbeat;
    if (this.#held.size === 0) {
      this.#lastHeartbeat = 'idle';
      return;
    }
    this.#lastHeartbeat = 'failed';
    const { known, doubted } = await this.#registry.heartbeat(this.#options.proxy);
    this.#lastHeartbeat = 'answered';
    // The answer that was lost may have had doubts.
    if (before === 'failed' || (before === 'answered' && !known)) this.#doubtAll();
    for (const id of doubted) this.#doubt(id);
  }

  #doubt(id: string): void {
    if (this.#held.has(id)) for (const turns of LOOK_AFTER_TURNS) this.#writeAfter(turns, id);
  }

  #doubtAll(): void {
    for (const id of this.#held.keys()) this.#unsure.add(id);
    this.#mayHaveStrays = this.#hasClaimed;
    this.#repairing.run();
  }

  #writeAfter(turns: number, id: string): void {
    this.#due[turns - 1] = (this.#due[turns - 1] ?? new Set<string>()).add(id);
  }

  async #repair(): Promise<void> {
    const ids = [...this.#unsure];
    this.#unsure.clear();
    if (!(await this.#refreshSome(ids)) || !this.#mayHaveStrays) return;
    const { proxy } = this.#options;
    this.#mayHaveStrays = false;
    try {
      const strays = (await this.#registry.claimsOf(proxy)).filter((id) => !this.#held.has(id));
      if (strays.length > 0) await this.#registry.letLapse(proxy, strays);
    } catch (error) {
      this.#mayHaveStrays = true;
      throw error;
    }
  }

  /** Writing a claim starts its grace period anew. */
  async #leaveBehind(): Promise<void> {
    const ids = [...this.#held.keys()];
    await this.#refresh(ids);
    if (ids.length > 0) await this.#registry.letLapse(this.#options.proxy, ids);
  }

  #refreshSome(ids: string[]): Promise<boolean> {
    return this.#inSlices(ids, (slice) => this.#refresh(slice));
  }

  /** False during an outage, after which they are written anyway. */
  async #inSlices(ids: string[], write: (slice: string[]) => Promise<void>): Promise<boolean> {
    for (let start = 0; start < ids.length; start += REFRESH_SLICE) {
      if (await write(ids.slice(start, start + REFRESH_SLICE)).then(() => true, ignoreOutage)) continue;
      for (const id of ids.slice(start)) if (this.#held.has(id)) this.#unsure.add(id);
      return false;
    }
    return true;
  }

  async #refresh(ids: Iterable<string>): Promise<void> {
    const { proxy, noteOf, onLost } = this.#options;
    const claims: Claim[] = [];
    for (const id of ids) {
      const held = this.#held.get(id);
      if (held)
        claims.push({ id, connection: held.connection, resume: held.resume, note: noteOf?.(id, held.connection) });
    }
    if (claims.length === 0) return;
    const lost = new Set(await this.#registry.refreshClaims(proxy, claims));
    for (const { id, connection, note } of claims) {
      const held = this.#held.get(id);
      if (held?.connection !== connection) continue;
      held.note = note ?? held.note;
      if (!lost.has(id)) continue;
      this.#held.delete(id);
      onLost({ id, connection });
    }
  }

  async #saveNotes(ids: string[]): Promise<void> {
    const { proxy, noteOf } = this.#options;
    const notes: SavedNote[] = [];
    for (const id of ids) {
      const held = this.#held.get(id);
      const note = held && noteOf?.(id, held.connection);
      if (!held || note === undefined) continue;
      // If the write fails, `#inSlices` has the whole claim written again.
      held.note = note;
      notes.push({ id, connection: held.connection, note });
    }
    if (notes.length > 0) await this.#registry.saveNotes(proxy, notes);
  }

  #owe(id: string, release: () => Promise<unknown>): void {
    if (this.#owed.size < MAX_OWED) this.#owed.set(id, (this.#owed.get(id) ?? new Set()).add(release));
  }

  async #settle(id: string): Promise<void> {
    const releases = this.#owed.get(id);
    if (!releases) return;
    for (const release of releases) {
      await release();
      releases.delete(release);
    }
    if (this.#owed.get(id)?.size === 0) this.#owed.delete(id);
  }

  async #settleAll(): Promise<void> {
    const ids = [...this.#owed.keys()];
    for (let start = 0; start < ids.length; start += RETRY_BATCH) {
      await Promise.all(ids.slice(start, start + RETRY_BATCH).map((id) => this.#settle(id)));
    }
  }
}
