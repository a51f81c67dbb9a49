import {
  CLAIM_TTL_MS,
  type Claim,
  type ClaimResult,
  type ClaimTerms,
  ignoreOutage,
  type Registry,
  RegistryUnavailableError,
} from './registry.ts';
import { Routine } from './routine.ts';

/** Several refreshes can fail before a claim lapses. */
const REFRESH_MS = CLAIM_TTL_MS / 6;
const RETRY_MS = 500;

/** Longer than an avatar takes to reach a shard. */
const RECHECK_MS = 500;

/** More than a proxy has connections. Past it, claims that could not be released are left to lapse. */
const MAX_OWED = 100_000;
const RETRY_BATCH = 500;

/** Refreshing so many takes a proxy a few milliseconds. All at once would hold up a tick. */
const REFRESH_SLICE = 250;

export interface ClaimKeeperOptions {
  proxy: string;
  /** A later connection has the id, and the shards have not said so yet. The claim is already forgotten. */
  onLost(claim: Claim): void;
  /** Asked at each refresh. */
  noteOf?(id: string, connection: number): string | undefined;
  refreshMs?: number;
}

/** One proxy's claims. It keeps them alive, and sees to it that an outage leaves no id locked. */
export class ClaimKeeper {
  readonly #registry: Registry;
  readonly #options: ClaimKeeperOptions;
  readonly #held = new Map<string, Pick<Claim, 'connection' | 'resume'>>();
  /** The ids claimed since the last recheck, and in the turn before it. */
  #newest: string[] = [];
  #newer: string[] = [];
  /** For each id, the releases that the registry has not confirmed. */
  readonly #owed = new Map<string, Set<() => Promise<unknown>>>();
  /** The ids for the next write of `refreshNow`, and its outcome. */
  #urgent: { ids: Set<string>; done: Promise<boolean> } | undefined;
  readonly #refreshing: Routine;
  readonly #rechecking: Routine;
  readonly #retrying: Routine;

  constructor(registry: Registry, options: ClaimKeeperOptions) {
    this.#registry = registry;
    this.#options = options;
    this.#retrying = new Routine(registry, RETRY_MS, () => this.#settleAll());
    this.#refreshing = new Routine(registry, options.refreshMs ?? REFRESH_MS, () =>
      this.#refreshInSlices([...this.#held.keys()]),
    );
    this.#rechecking = new Routine(registry, RECHECK_MS, () => this.#recheck());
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
      throw error;
    });
    if (result.taken) return result;
    if (this.#retrying.stopped) await this.#registry.abandon(request);
    else {
      const resume = result.previous?.resumed ? terms.shownResume : terms.freshResume;
      this.#held.set(id, { connection: result.connection, resume });
      this.#newest.push(id);
    }
    return result;
  }

  /** As far as this proxy knows. */
  holds(id: string, connection: number): boolean {
    return this.#held.get(id)?.connection === connection;
  }

  /** For a note that cannot wait for the next refresh. Calls of one moment share a write. False during an outage. */
  refreshNow(id: string): Promise<boolean> {
    if (!this.#urgent) {
      const ids = new Set<string>();
      const done = Promise.resolve().then(() => {
        this.#urgent = undefined;
        return this.refreshSome([...ids]);
      });
      this.#urgent = { ids, done };
    }
    this.#urgent.ids.add(id);
    return this.#urgent.done;
  }

  /** False during an outage, after which all claims are refreshed anyway. */
  async refreshSome(ids: string[]): Promise<boolean> {
    return (await this.#refreshInSlices(ids).then(() => true, ignoreOutage)) ?? false;
  }

  /** Frees the id now, or as soon as the registry is back. */
  release(id: string, connection: number): void {
    if (this.#held.get(id)?.connection !== connection) return;
    this.#held.delete(id);
    this.#owe(id, () => this.#registry.release(id, connection));
    this.#settle(id).catch(ignoreOutage);
  }

  /**
   * Releases every claim, with one attempt: a silent proxy's claims become free anyway. With `keep`, they
   * stay instead for the grace period from now, to be resumed on other proxies.
   */
  async stop({ keep }: { keep: boolean } = { keep: false }): Promise<void> {
    await Promise.all([this.#refreshing.stop(), this.#rechecking.stop(), this.#retrying.stop()]);
    if (keep) await this.#refresh(this.#held.keys()).catch(ignoreOutage);
    else for (const [id, { connection }] of this.#held) this.#owe(id, () => this.#registry.release(id, connection));
    this.#held.clear();
    await this.#settleAll().catch(ignoreOutage);
  }

  /** A proxy knows the resumes of its own avatars without the registry, which learns of this when it is back. */
  #resumeAlone(id: string, { shownResume }: ClaimTerms): ClaimResult {
    const held = this.#held.get(id);
    if (shownResume === undefined || held?.resume !== shownResume || this.#owed.has(id))
      throw new RegistryUnavailableError('the registry is not connected');
    return { taken: false, connection: ++held.connection, previous: { resumed: true } };
  }

  /** Shards miss a login that overtakes one whose avatar is still on its way to them. The registry does not. */
  async #recheck(): Promise<void> {
    const due = this.#newer;
    this.#newer = this.#newest;
    this.#newest = [];
    if (due.length > 0) await this.#refresh(new Set(due));
  }

  async #refreshInSlices(ids: string[]): Promise<void> {
    for (let start = 0; start < ids.length; start += REFRESH_SLICE)
      await this.#refresh(ids.slice(start, start + REFRESH_SLICE));
  }

  async #refresh(ids: Iterable<string>): Promise<void> {
    const { proxy, noteOf, onLost } = this.#options;
    const claims = [...ids].flatMap((id) => {
      const held = this.#held.get(id);
      return held ? [{ id, ...held, note: noteOf?.(id, held.connection) }] : [];
    });
    const lost = new Set(await this.#registry.refreshClaims(proxy, claims));
    for (const { id, connection } of claims) {
      if (!lost.has(id) || this.#held.get(id)?.connection !== connection) continue;
      this.#held.delete(id);
      onLost({ id, connection });
    }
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
