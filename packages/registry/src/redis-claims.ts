import { partOf } from './parts.ts';
import type { RedisKeys } from './redis-keys.ts';
import { BATCH, type ClaimLink, quote, RedisNotes, unquote } from './redis-notes.ts';
import {
  type Claim,
  type ClaimRequest,
  type ClaimResult,
  type Heartbeat,
  ignoreOutage,
  type Lifetimes,
  MAX_BANS,
  RegistryUnavailableError,
  type SavedNote,
} from './registry.ts';

/** Enough to spread over a dozen nodes, and few enough that a proxy's notes still share calls. Bans depend on it. */
const CLUSTER_PARTS = 64;

/** More than a proxy has claims. */
const MAX_DOUBTS = 100_000;

/** A claim gives up when the id has passed through so many proxies during it. */
const MAX_HOLDERS_ASKED = 8;

/** A holder looks at a doubted id again after this long, and then not for a while. */
const DOUBT_LASTS_MS = 500;

type ClaimReply =
  | ['taken']
  | ['banned', reason: string]
  | ['ask', holder: string]
  | ['granted', connection: string, outcome: string | null, note: string | null, from: string];

/** The claims and bans of `RedisRegistry`. On a cluster they lie in parts by id, and each part has its own tag. */
export class RedisClaims {
  readonly #link: ClaimLink;
  readonly #notes: RedisNotes;
  readonly #keys: RedisKeys;
  readonly #parts: number;
  readonly #claimTtlMs: number;
  readonly #silenceMs: number;

  constructor(link: ClaimLink, keys: RedisKeys, { claimTtlMs, silenceMs }: Lifetimes) {
    this.#link = link;
    this.#keys = keys;
    this.#notes = new RedisNotes(link, keys, claimTtlMs);
    this.#parts = keys.parts(CLUSTER_PARTS);
    this.#claimTtlMs = claimTtlMs;
    this.#silenceMs = silenceMs;
  }

  /** One round trip for a free id, up to two for one of this proxy, and three for one that another proxy holds. */
  async claim(request: ClaimRequest): Promise<ClaimResult> {
    const { id, proxy, nonce, mayTake = 'free', shownResume = '', freshResume = '', freshNote = '' } = request;
    const keys = [...this.#partKeys(partOf(id, this.#parts)), this.#idKey('online', id), this.#idKey('ban', id)];
    const terms = [quote(id), nonce, mayTake, shownResume, freshResume, freshNote];
    const args = [proxy, this.#silenceMs, this.#claimTtlMs, ...terms];
    const alive = new Map<string, boolean>();
    // A proxy has the notes of its own avatars, so it can resume them while that node of a cluster is away.
    let entry = this.#notes.hasSaved(id) ? ((await this.#notes.entryOf(proxy, id).catch(ignoreOutage)) ?? '') : '';
    const startedMs = performance.now();
    while (alive.size <= MAX_HOLDERS_ASKED) {
      const verdicts = JSON.stringify(Object.fromEntries(alive));
      const reply = await this.#link.run<ClaimReply>('claim', keys, [...args, verdicts, entry]);
      if (reply[0] === 'taken') return { taken: true };
      if (reply[0] === 'banned') return { taken: true, banned: reply[1] };
      if (reply[0] === 'ask') {
        // Ahead of the claim, so that the holder hears of it even if this process dies.
        const [isAlive, saved] = await Promise.all([this.#doubt(reply[1], [id]), this.#notes.entryOf(reply[1], id)]);
        alive.set(reply[1], isAlive);
        entry = saved;
        continue;
      }
      const [, connection, outcome, note, from] = reply;
      if (alive.has(from) && performance.now() - startedMs > DOUBT_LASTS_MS)
        this.#doubt(from, [id]).catch(ignoreOutage);
      const previous = outcome ? { proxy: from, resumed: outcome === 'resumed', note: note || undefined } : undefined;
      return { taken: false, connection: Number(connection), previous };
    }
    throw new RegistryUnavailableError('too many proxies claim one id at once');
  }

  async release(id: string, connection: number): Promise<number | undefined> {
    const keys = [this.#partKeys(partOf(id, this.#parts))[0], this.#idKey('online', id)];
    const args = [quote(id), connection, this.#claimTtlMs];
    this.#notes.forget(id, connection);
    const resumedBy = await this.#link.run<string | null>('releaseClaim', keys, args);
    return resumedBy ? Number(resumedBy) : undefined;
  }

  async wasResumed(id: string, connection: number): Promise<boolean> {
    return (await this.#link.run<number>('wasResumed', [this.#idKey('online', id)], [connection])) === 1;
  }

  async holderOf(id: string): Promise<string | undefined> {
    return (await this.#link.run<string | null>('holderOf', [this.#idKey('online', id)], [])) ?? undefined;
  }

  async noteOf(id: string, shownResume: string): Promise<string | undefined> {
    const holder = await this.holderOf(id);
    if (holder === undefined) return undefined;
    const args = [shownResume, await this.#notes.entryOf(holder, id)];
    return (await this.#link.run<string | null>('noteOf', [this.#idKey('online', id)], args)) || undefined;
  }

  async abandon({ id, nonce }: ClaimRequest): Promise<void> {
    const holder = await this.#link.run<string | null>('abandonClaim', [this.#idKey('online', id)], [nonce]);
    if (holder) await this.#doubt(holder, [id]);
  }

  async refreshClaims(proxy: string, claims: readonly Claim[]): Promise<string[]> {
    // All batches leave at once: one that left after a later release would bring the claim back.
    const batches = this.#inBatches(claims, ({ id }) => id).map(async ([part, batch]) => {
      const keys = [...this.#partKeys(part), ...batch.map(({ id }) => this.#idKey('online', id))];
      const fields = batch.flatMap(({ id, connection, resume = '', note = '' }) => [
        quote(id),
        connection,
        resume,
        note,
      ]);
      const [lost, displaced] = await this.#link.run<[number[], [number, string][]]>('refreshClaims', keys, [
        proxy,
        this.#notes.nextRevision(),
        ...fields,
      ]);
      await Promise.all(displaced.map(([place, holder]) => this.#doubt(holder, [batch[place].id])));
      return lost.map((place) => batch[place].id);
    });
    const lost = new Set((await Promise.all(batches)).flat());
    // Only now, since the caller goes on saving their notes until it hears.
    for (const { id, connection } of claims) if (lost.has(id)) this.#notes.forget(id, connection);
    return claims.map(({ id }) => id).filter((id) => lost.has(id));
  }

  saveNotes(proxy: string, notes: readonly SavedNote[]): Promise<void> {
    return this.#notes.save(proxy, notes);
  }

  async heartbeat(proxy: string): Promise<Heartbeat> {
    this.#notes.keep(proxy).catch(ignoreOutage);
    const args = [this.#silenceMs, MAX_DOUBTS];
    const [known, doubted] = await this.#link.run<[number, string[]]>('heartbeat', [this.#pulseKey(proxy)], args);
    return { known: known === 1, doubted: doubted.map(unquote) };
  }

  async claimsOf(proxy: string): Promise<string[]> {
    const parts = Array.from({ length: this.#parts }, async (_, part) => {
      const keys = this.#partKeys(part).slice(0, 1);
      const ids: string[] = [];
      for (;;) {
        const page = await this.#link.run<string[]>('confirmedBy', keys, [proxy, ids.at(-1) ?? '', BATCH]);
        ids.push(...page);
        if (page.length < BATCH) return ids;
      }
    });
    return (await Promise.all(parts)).flat().map(unquote);
  }

  async letLapse(proxy: string, ids: readonly string[]): Promise<void> {
    await this.#letLapse(proxy, ids, 0);
  }

  async sweepClaims(proxy: string): Promise<void> {
    const holders = [this.#keys.key('claim-holders', 'claim-holders')];
    const due = await this.#link.run<[string, string] | null>('enrollHolder', holders, [proxy, this.#claimTtlMs]);
    if (!due || (await this.#doubt(due[0], []))) return;
    // A proxy that wakes meanwhile writes all its claims again, and those must last.
    const spared = await this.#letLapse(due[0], await this.claimsOf(due[0]), this.#claimTtlMs / 2);
    if (spared === 0) await this.#link.run('forgetHolder', holders, due);
  }

  async ban(id: string, durationMs: number, reason: string): Promise<boolean> {
    if ((await this.#link.run('countBan', [this.#keys.key('bans', 'bans')], [id, durationMs, MAX_BANS])) !== 1)
      return false;
    await this.#link.run('ban', [this.#idKey('ban', id)], [durationMs, reason]);
    return true;
  }

  async unban(id: string): Promise<void> {
    await this.#link.run('unban', [this.#idKey('ban', id)], []);
    await this.#link.run('uncountBan', [this.#keys.key('bans', 'bans')], [id]);
  }

  async banOf(id: string): Promise<string | undefined> {
    return (await this.#link.run<string | null>('banOf', [this.#idKey('ban', id)], [])) ?? undefined;
  }

  /** Gives whether the proxy is alive. */
  async #doubt(proxy: string, ids: string[]): Promise<boolean> {
    return (await this.#link.run('doubt', [this.#pulseKey(proxy)], [this.#silenceMs, ...ids.map(quote)])) === 1;
  }

  /** Gives how many it has spared, because they were written within `spareMs`. */
  async #letLapse(proxy: string, ids: readonly string[], spareMs: number): Promise<number> {
    const batches = this.#inBatches(ids, (id) => id).map(([part, batch]) => {
      const keys = [this.#partKeys(part)[0], ...batch.map((id) => this.#idKey('online', id))];
      return this.#link.run<number>('letLapse', keys, [proxy, this.#claimTtlMs, spareMs, ...batch.map(quote)]);
    });
    return (await Promise.all(batches)).reduce((sum, spared) => sum + spared, 0);
  }

  #inBatches<Item>(items: readonly Item[], idOf: (item: Item) => string): [part: number, batch: Item[]][] {
    const batches: [number, Item[]][] = [];
    const open: Item[][] = [];
    for (const item of items) {
      const part = partOf(idOf(item), this.#parts);
      if ((open[part]?.length ?? BATCH) === BATCH) {
        open[part] = [];
        batches.push([part, open[part]]);
      }
      open[part].push(item);
    }
    return batches;
  }

  #partKeys(part: number): string[] {
    return ['claims-confirmed', 'last-connection'].map((kind) => this.#keys.key(`claims:${part}`, kind));
  }

  #idKey(kind: 'online' | 'ban', id: string): string {
    return this.#keys.key(`claims:${partOf(id, this.#parts)}`, kind, id);
  }

  #pulseKey(proxy: string): string {
    return this.#keys.key(proxy, 'pulse', proxy);
  }
}
