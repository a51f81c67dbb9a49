import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { EXCHANGE_LIMITS, type Exchange, type ExchangeReply } from '../store/exchange.ts';
import { Holdings } from './holdings.ts';
import { TilePoll } from './tile-poll.ts';

/** Past this many in all partitions, a write is answered `unavailable` at once. */
const MAX_QUEUED_WRITES = 16_384;

/** Well within a term. It also bounds how late an expiry is, and the repair of a lost change. */
const POLL_MS = 500;

export type Answer = (outcome: WriteOutcome) => void;

type Asker = Required<Pick<Exchange, 'shard' | 'partition' | 'depth'>>;

interface Queued {
  write: ObjectWrite;
  answer: Answer;
}

/** A coordinator's conversation with one partition: one exchange at a time, which is what orders its writes. */
export class StoreQueue {
  /** Whether the last exchange succeeded. */
  answers = false;
  readonly holdings: Holdings;
  readonly #asker: Asker;
  readonly #partitions: number;
  readonly #poll: TilePoll;
  readonly #queue: Queued[] = [];
  #inFlight: { writes: Queued[]; request: Exchange } | undefined;
  #term = 0;
  #pollAtMs = -Infinity;

  constructor(asker: Asker, partitions: number) {
    this.#asker = asker;
    this.#partitions = partitions;
    this.holdings = new Holdings(asker.partition);
    this.#poll = new TilePoll(this.holdings.tiles);
  }

  add(write: ObjectWrite, answer: Answer): void {
    if (this.#queue.length < MAX_QUEUED_WRITES / this.#partitions) this.#queue.push({ write, answer });
    else answer({ key: write.key, verdict: Verdict.unavailable });
  }

  /** What to ask now, if anything. In a world without objects, the partitions take turns to be polled. */
  next(nowMs: number, worldHasObjects: boolean): Exchange | undefined {
    const hasTurn = Math.floor(nowMs / POLL_MS) % this.#partitions === this.#asker.partition;
    const polled = nowMs >= this.#pollAtMs && (worldHasObjects || hasTurn || !this.answers);
    const loads = this.answers && this.holdings.needsLoad;
    if (this.#inFlight || !(polled || loads || this.#queue.length > 0)) return undefined;
    if (polled) this.#pollAtMs = nowMs + POLL_MS;
    const writes = this.#queue.splice(0, EXCHANGE_LIMITS.writes);
    const request = {
      ...this.#asker,
      term: this.#term,
      writes: writes.map(({ write }) => write),
      tiles: this.holdings.nextLoads(),
      ...(polled && this.#poll.next()),
    };
    this.#inFlight = { writes, request };
    return request;
  }

  /** Without a reply, the exchange may or may not have happened. */
  settle(reply: ExchangeReply | undefined, nowMs: number): void {
    const { writes, request } = this.#inFlight as { writes: Queued[]; request: Exchange };
    this.#inFlight = undefined;
    this.answers = reply !== undefined;
    // What waited under an old term must not slip in under the new one.
    const verdict = reply ? Verdict.stale : Verdict.unavailable;
    if (reply?.term !== this.#term) writes.push(...this.#queue.splice(0));
    for (const [index, { write, answer }] of writes.entries())
      answer({ ...(reply?.outcomes[index] ?? { key: write.key, verdict }), partition: request.partition });
    // The next term shuts out a failed exchange that is still on its way.
    this.#term = reply?.term ?? 0;
    if (!reply) return;
    this.holdings.read(reply, nowMs);
    const moreToList = this.#poll.read(request, reply);
    const polled = request.since !== undefined;
    const moreToExpire = polled && reply.changes.filter(({ object }) => !object).length >= EXCHANGE_LIMITS.expiries;
    if (moreToList || moreToExpire) this.#pollAtMs = nowMs;
  }
}
