import type { CLAIM_SCRIPTS } from './claim-scripts.ts';
import type { RedisKeys } from './redis-keys.ts';
import type { RedisLink } from './redis-link.ts';
import type { SavedNote } from './registry.ts';

export type ClaimLink = Pick<RedisLink<keyof typeof CLAIM_SCRIPTS>, 'run'>;

/** Keeps one script within a few milliseconds, since Redis serves nobody else meanwhile. */
export const BATCH = 500;

/** In JSON, any text survives Redis. */
export const quote = (id: string): string => JSON.stringify(id);
export const unquote = (text: string): string => JSON.parse(text);

/** The hash is renewed when this share of its lifetime has passed without a save. */
const RENEW_AT = 1 / 4;

/**
 * The notes of `saveNotes`. They lie in one hash per proxy, so that Redis stores a batch without visiting each claim.
 * An entry is "CONNECTION REVISION NOTE". The revision counts the writes of one process, here and to claims. An entry
 * takes the place of a claim's note if the claim has the same connection, and a lower revision.
 */
export class RedisNotes {
  readonly #link: ClaimLink;
  readonly #keys: RedisKeys;
  readonly #ttlMs: number;
  #revision = 0;
  #renewedAtMs = 0;
  /** By id, the connections for which this process has saved a note. */
  readonly #own = new Map<string, number>();
  /** The ids whose entries the next save deletes. One that a failover brings back does no harm, and goes with the hash. */
  readonly #ended: string[] = [];

  constructor(link: ClaimLink, keys: RedisKeys, ttlMs: number) {
    this.#link = link;
    this.#keys = keys;
    this.#ttlMs = ttlMs;
  }

  nextRevision(): number {
    return ++this.#revision;
  }

  /** Empty if there is none. */
  async entryOf(proxy: string, id: string): Promise<string> {
    return (await this.#link.run<string | null>('entryOf', [this.#keyOf(proxy)], [quote(id)])) ?? '';
  }

  hasSaved(id: string): boolean {
    return this.#own.has(id);
  }

  async save(proxy: string, notes: readonly SavedNote[]): Promise<void> {
    const batches: Promise<void>[] = [];
    for (let start = 0; start < notes.length; start += BATCH)
      batches.push(this.#saveBatch(proxy, notes.slice(start, start + BATCH)));
    await Promise.all(batches);
  }

  /** Not part of the heartbeat's script: on a cluster, one with two keys would fail while its slot migrates. */
  async keep(proxy: string): Promise<void> {
    const nowMs = performance.now();
    if (this.#own.size === 0 || nowMs - this.#renewedAtMs < RENEW_AT * this.#ttlMs) return;
    await this.#link.run('keepNotes', [this.#keyOf(proxy)], [this.#ttlMs]);
    this.#renewedAtMs = nowMs;
  }

  /** For a claim that this process holds no longer. */
  forget(id: string, connection: number): void {
    const saved = this.#own.get(id);
    if (saved === undefined || saved > connection) return;
    this.#own.delete(id);
    this.#ended.push(id);
  }

  async #saveBatch(proxy: string, notes: SavedNote[]): Promise<void> {
    const revision = this.nextRevision();
    // Ids and entries alternate, a line each. For ioredis, an argument of its own would cost more than a note does.
    let lines = '';
    for (const { id, connection, note } of notes) {
      this.#own.set(id, connection);
      lines += `${quote(id)}\n${connection} ${revision} ${note}\n`;
    }
    const ended = this.#ended.splice(0, BATCH).filter((id) => !this.#own.has(id));
    try {
      await this.#link.run('saveNotes', [this.#keyOf(proxy)], [this.#ttlMs, lines, ...ended.map(quote)]);
      this.#renewedAtMs = performance.now();
    } catch (error) {
      this.#ended.push(...ended);
      throw error;
    }
  }

  /** On a cluster it lies with the proxy's pulse, which a resume needs anyway. */
  #keyOf(proxy: string): string {
    return this.#keys.key(proxy, 'notes', proxy);
  }
}
