import { ignoreOutage, type Registry } from './registry.ts';
import { Routine } from './routine.ts';

const RENEW_MS = 1000;

/** One proxy's share of a quota of the whole fleet. */
export class QuotaKeeper {
  readonly #registry: Registry;
  readonly #name: string;
  readonly #limit: number;
  readonly #held = new Set<string>();
  readonly #renewing: Routine;

  /** The places of a proxy that has died are kept for `graceMs`, so that their holders can resume. */
  constructor(registry: Registry, { name, limit, graceMs }: { name: string; limit: number; graceMs: number }) {
    this.#registry = registry;
    this.#name = name;
    this.#limit = limit;
    // Without a limit, as those who are in the world must be counted again if the registry has lost them.
    const terms = { ttlMs: registry.memberTtlMs + graceMs };
    this.#renewing = new Routine(registry, RENEW_MS, async () => {
      await Promise.all(Array.from(this.#held, (holder) => registry.holdQuota(name, holder, terms)));
    });
  }

  /** Whether `holder` has a place now. It lapses in seconds unless `keep` follows. Rejects during an outage. */
  async reserve(holder: string): Promise<boolean> {
    const terms = { ttlMs: this.#registry.memberTtlMs, limit: this.#limit };
    return this.#held.has(holder) || this.#registry.holdQuota(this.#name, holder, terms);
  }

  keep(holder: string): void {
    this.#held.add(holder);
    this.#renewing.run();
  }

  /** Stops renewing a place that another proxy may keep from now on. */
  forget(holder: string): void {
    this.#held.delete(holder);
  }

  /** During an outage, the place is left to lapse. */
  release(holder: string): void {
    if (this.#held.delete(holder)) this.#registry.releaseQuota(this.#name, holder).catch(ignoreOutage);
  }

  stop(): Promise<void> {
    return this.#renewing.stop();
  }
}
