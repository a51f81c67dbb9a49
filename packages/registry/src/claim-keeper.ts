import { randomUUID } from 'node:crypto';
import {
  CLAIM_TTL_MS,
  type Claim,
  type ClaimResult,
  ignoreOutage,
  type Registry,
  RegistryUnavailableError,
} from './registry.ts';
import { Routine } from './routine.ts';

/** Several refreshes can fail before a claim lapses. */
const REFRESH_MS = CLAIM_TTL_MS / 6;
const RETRY_MS = 500;

/** More than a proxy has connections. Past it, claims that could not be released are left to lapse. */
const MAX_OWED = 100_000;
const RETRY_BATCH = 500;

export interface ClaimKeeperOptions {
  proxy: string;
  /** A later connection has the id, because this proxy or the registry was away. The claim is already forgotten. */
  onLost(claim: Claim): void;
  refreshMs?: number;
}

/** One proxy's claims. It keeps them alive, and sees to it that an outage leaves no id locked. */
export class ClaimKeeper {
  readonly #registry: Registry;
  readonly #options: ClaimKeeperOptions;
  readonly #held = new Map<string, number>();
  /** For each id, the releases that the registry has not confirmed. */
  readonly #owed = new Map<string, Set<() => Promise<void>>>();
  readonly #refreshing: Routine;
  readonly #retrying: Routine;

  constructor(registry: Registry, options: ClaimKeeperOptions) {
    this.#registry = registry;
    this.#options = options;
    this.#retrying = new Routine(registry, RETRY_MS, () => this.#settleAll());
    this.#refreshing = new Routine(registry, options.refreshMs ?? REFRESH_MS, () => this.#refresh());
  }

  /** Rejects with `RegistryUnavailableError` during an outage, and then the id is not claimed. */
  async claim(id: string): Promise<ClaimResult> {
    if (this.#held.has(id)) return { taken: true };
    if (!this.#registry.connected) throw new RegistryUnavailableError('the registry is not connected');
    if (this.#owed.has(id)) await this.#settle(id);
    const request = { id, proxy: this.#options.proxy, nonce: randomUUID() };
    const result = await this.#registry.claim(request).catch((error: unknown) => {
      // The claim may have been made, and only its answer lost.
      this.#owe(id, () => this.#registry.abandon(request));
      throw error;
    });
    if (result.taken) return result;
    if (this.#retrying.stopped) await this.#registry.release(id, result.connection);
    else this.#held.set(id, result.connection);
    return result;
  }

  /** Frees the id now, or as soon as the registry is back. */
  release(id: string, connection: number): void {
    if (this.#held.get(id) !== connection) return;
    this.#held.delete(id);
    this.#owe(id, () => this.#registry.release(id, connection));
    this.#settle(id).catch(ignoreOutage);
  }

  /** Releases every claim, with one attempt: a silent proxy's claims become free anyway. */
  async stop(): Promise<void> {
    await Promise.all([this.#refreshing.stop(), this.#retrying.stop()]);
    for (const [id, connection] of this.#held) this.#owe(id, () => this.#registry.release(id, connection));
    this.#held.clear();
    await this.#settleAll().catch(ignoreOutage);
  }

  async #refresh(): Promise<void> {
    const claims = Array.from(this.#held, ([id, connection]) => ({ id, connection }));
    const lost = new Set(await this.#registry.refreshClaims(this.#options.proxy, claims));
    for (const claim of claims) {
      if (!lost.has(claim.id) || this.#held.get(claim.id) !== claim.connection) continue;
      this.#held.delete(claim.id);
      this.#options.onLost(claim);
    }
  }

  #owe(id: string, release: () => Promise<void>): void {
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
