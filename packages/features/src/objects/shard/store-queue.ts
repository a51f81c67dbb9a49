import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { EXCHANGE_LIMITS, type Exchange, type ExchangeReply } from '../store/exchange.ts';
import type { Holdings } from './holdings.ts';

/** Past this, a write is answered `unavailable` at once. */
const MAX_QUEUED_WRITES = 16_384;

/** Well within a term. It also bounds how late an expiry is, and the repair of a lost change. */
const POLL_MS = 500;

export type Answer = (outcome: WriteOutcome) => void;

interface Queued {
  write: ObjectWrite;
  answer: Answer;
}

/** A coordinator's conversation with the store: one exchange at a time, which is what orders its writes. */
export class StoreQueue {
  /** Whether the last exchange succeeded. */
  answers = false;
  readonly #shard: string;
  readonly #depth: number;
  readonly #holdings: Holdings;
  readonly #queue: Queued[] = [];
  #inFlight: { writes: Queued[]; polled: boolean } | undefined;
  #term = 0;
  #pollAtMs = -Infinity;

  constructor(shard: string, depth: number, holdings: Holdings) {
    this.#shard = shard;
    this.#depth = depth;
    this.#holdings = holdings;
  }

  add(write: ObjectWrite, answer: Answer): void {
    if (this.#queue.length < MAX_QUEUED_WRITES) this.#queue.push({ write, answer });
    else answer({ key: write.key, verdict: Verdict.unavailable });
  }

  /** What to ask now, if anything. */
  next(nowMs: number): Exchange | undefined {
    const polled = nowMs >= this.#pollAtMs;
    const loads = this.answers && this.#holdings.needsLoad;
    if (this.#inFlight || !(polled || loads || this.#queue.length > 0)) return undefined;
    if (polled) this.#pollAtMs = nowMs + POLL_MS;
    const writes = this.#queue.splice(0, EXCHANGE_LIMITS.writes);
    this.#inFlight = { writes, polled };
    return {
      shard: this.#shard,
      term: this.#term,
      depth: this.#depth,
      writes: writes.map(({ write }) => write),
      tiles: this.#holdings.nextLoads(),
      since: polled ? this.#holdings.since : undefined,
    };
  }

  /** Without a reply, the exchange may or may not have happened. */
  settle(reply: ExchangeReply | undefined, nowMs: number): void {
    const { writes, polled } = this.#inFlight as { writes: Queued[]; polled: boolean };
    this.#inFlight = undefined;
    this.answers = reply !== undefined;
    // What waited under an old term must not slip in under the new one.
    const verdict = reply ? Verdict.stale : Verdict.unavailable;
    if (reply?.term !== this.#term) writes.push(...this.#queue.splice(0));
    for (const [index, { write, answer }] of writes.entries())
      answer(reply?.outcomes[index] ?? { key: write.key, verdict });
    // The next term shuts out a failed exchange that is still on its way.
    this.#term = reply?.term ?? 0;
    if (!reply) return;
    const moreToList = this.#holdings.read(reply, polled, nowMs);
    const moreToExpire = polled && reply.changes.filter(({ object }) => !object).length >= EXCHANGE_LIMITS.expiries;
    if (moreToList || moreToExpire) this.#pollAtMs = nowMs;
  }
}
