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

/**
 * The notes of `saveNotes`. They lie in one hash per proxy, so that a batch is one command, and not several per claim.
 * An entry is "CONNECTION REVISION NOTE". It counts if the claim has that connection, and a lower revision.
 */
export class RedisNotes {
  readonly #link: ClaimLink;
  readonly #keys: RedisKeys;
  readonly #ttlMs: number;
  #revision = 0;
  /** By id, the connections for which this process has saved a note. */
  readonly #own = new Map<string, number>();
  /** The ids whose entries the next save deletes. */
  readonly #ended: string[] = [];

  constructor(link: ClaimLink, keys: RedisKeys, ttlMs: number) {
    this.#link = link;
    this.#keys = keys;
    this.#ttlMs = ttlMs;
  }

  /** It has the tag of the proxy's pulse, so that a heartbeat keeps it. */
  keyOf(proxy: string): string {
    return this.#keys.key(proxy, 'notes', proxy);
  }

  /** Orders the writes of this process, which is the only writer for its connections. */
  nextRevision(): number {
    return ++this.#revision;
  }

  /** Empty if there is none. */
  async entryOf(proxy: string, id: string): Promise<string> {
    return (await this.#link.run<string | null>('entryOf', [this.keyOf(proxy)], [quote(id)])) ?? '';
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

  /** For a claim that this process holds no longer. */
  forget(id: string, connection: number): void {
    if ((this.#own.get(id) ?? Infinity) > connection) return;
    this.#own.delete(id);
    this.#ended.push(id);
  }

  async #saveBatch(proxy: string, notes: SavedNote[]): Promise<void> {
    const revision = this.nextRevision();
    const ended = this.#ended.splice(0, BATCH).filter((id) => !this.#own.has(id));
    // One argument for all, since each costs the client more than its note does.
    let lines = '';
    for (const { id, connection, note } of notes) {
      this.#own.set(id, connection);
      lines += `${quote(id)}\n${connection} ${revision} ${note}\n`;
    }
    try {
      await this.#link.run('saveNotes', [this.keyOf(proxy)], [this.#ttlMs, lines, ...ended.map(quote)]);
    } catch (error) {
      this.#ended.push(...ended);
      throw error;
    }
  }
}
