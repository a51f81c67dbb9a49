import { setTimeout as sleep } from 'node:timers/promises';
import { CrowdError } from './crowd-error.ts';

const POLL_MS = 250;

/** `/v1/fleet` is at most 2 s old. */
const FRESH_WITHIN_MS = 2500;

interface ShardRow {
  id: string;
  hosted: number;
  transfers: number;
}

export interface FleetFigures {
  /** Those that hosted an avatar at some time in the run. */
  shards: number;
  shardsAtOnce: number;
  /** Null if the fleet does not count them. */
  transfers: number | null;
}

/** Follows `GET /v1/fleet` through a run. */
export class FleetWatch {
  readonly #url: string;
  readonly #apiKey: string;
  /** Each shard's count of transfers when the run began, and when last seen. */
  readonly #before = new Map<string, number>();
  readonly #latest = new Map<string, number>();
  readonly #hosts = new Set<string>();
  readonly #stopped = new AbortController();
  #hostedBefore = 0;
  #hosted = 0;
  #shardsAtOnce = 0;

  constructor(url: string, apiKey: string) {
    this.#url = `${url.replace(/\/$/, '')}/v1/fleet`;
    this.#apiKey = apiKey;
  }

  get figures(): FleetFigures {
    let transfers = 0;
    for (const [id, count] of this.#latest) transfers += count - (this.#before.get(id) ?? 0);
    const known = Number.isFinite(transfers);
    return { shards: this.#hosts.size, shardsAtOnce: this.#shardsAtOnce, transfers: known ? transfers : null };
  }

  /** Throws if the first look fails, so that a wrong key shows before the run. */
  async start(): Promise<void> {
    for (const { id, hosted, transfers } of await this.#fetch(performance.now() + 2 * FRESH_WITHIN_MS)) {
      this.#before.set(id, transfers);
      this.#hostedBefore += hosted;
    }
    void this.#follow();
  }

  /** Waits for figures that show just `avatars` of this run. Others may come and go, so it gives up in silence. */
  async catchUp(avatars: number): Promise<void> {
    const deadline = performance.now() + FRESH_WITHIN_MS;
    while (this.#hosted !== this.#hostedBefore + avatars && performance.now() < deadline) await sleep(POLL_MS / 5);
  }

  stop(): void {
    this.#stopped.abort();
  }

  async #follow(): Promise<void> {
    const { signal } = this.#stopped;
    while (!signal.aborted) {
      // The counts are cumulative, so the next look makes up for one that fails.
      await this.#fetch().then(
        (shards) => this.#note(shards),
        () => {},
      );
      await sleep(POLL_MS, undefined, { signal }).catch(() => {});
    }
  }

  #note(shards: ShardRow[]): void {
    const hosts = shards.filter(({ hosted }) => hosted > 0);
    for (const { id } of hosts) this.#hosts.add(id);
    for (const { id, transfers } of shards) this.#latest.set(id, transfers);
    this.#hosted = hosts.reduce((sum, { hosted }) => sum + hosted, 0);
    this.#shardsAtOnce = Math.max(this.#shardsAtOnce, hosts.length);
  }

  async #fetch(deadlineMs: number = 0): Promise<ShardRow[]> {
    const headers = { authorization: `Bearer ${this.#apiKey}` };
    const response = await fetch(this.#url, { headers, signal: AbortSignal.timeout(2 * FRESH_WITHIN_MS) }).catch(
      ({ message, cause }: Error) => {
        throw new CrowdError(`cannot reach ${this.#url}: ${(cause as Error | undefined)?.message || message}`);
      },
    );
    const body = (await response.json().catch(() => undefined)) as { shards?: unknown } | undefined;
    if (response.status === 401) throw new CrowdError(`${this.#url} refuses the key: check --api-key`);
    if (Array.isArray(body?.shards)) return body.shards;
    // The allocator's own list is stale for a moment.
    if (response.status === 503 && performance.now() < deadlineMs)
      return sleep(POLL_MS).then(() => this.#fetch(deadlineMs));
    throw new CrowdError(`${this.#url} answered ${response.status} and listed no shards; is it an allocator?`);
  }
}
