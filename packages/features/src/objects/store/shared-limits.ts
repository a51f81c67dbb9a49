import { ignoreOutage } from '@kiwano/registry/pure';
import { type ObjectWrite, Verdict, type WriteOutcome } from '../messages.pb.ts';
import { tileOf } from '../names.ts';
import { type Exchange, type ExchangeReply, isOverLimit, type LimitedWrite, MAX_TILE_OBJECTS } from './exchange.ts';
import type { Counter, Partition } from './partition.ts';

/** With so many objects in each on average, no partition has fewer than half as many. */
const EVEN_SHARE = 256;

type Limit = [counter: Counter, most: number];

/** Of a write that may add an object to them. */
function limitsOf({ version, content, writer }: ObjectWrite, depth: number): Limit[] {
  const limits: Limit[] = content ? [[`tile ${tileOf(content.spot, depth)}`, MAX_TILE_OBJECTS]] : [];
  if (!writer || version !== 0) return limits;
  limits.push([`creator ${writer.id}`, writer.maxObjects]);
  if (writer.maxWorldObjects !== undefined) limits.push(['world', writer.maxWorldObjects]);
  return limits;
}

/** The same write, with the limits that hold within its own partition. */
function limited(write: ObjectWrite, depth: number, within: (limit: Limit) => number): LimitedWrite {
  const [maxInTile, maxObjects = 0, maxWorldObjects] = limitsOf(write, depth).map(within);
  return { ...write, maxInTile, writer: write.writer && { ...write.writer, maxObjects, maxWorldObjects } };
}

/**
 * Holds the limits that count the objects of all partitions together. A partition may fill a free share of a large
 * limit without asking. Past that, the coordinator records what it intends to add, counts all partitions, and only then
 * writes. Of two who race for the last place, the later sees the earlier's intent, and tries again.
 *
 * Only the last step changes an object. It fails once its term has ended, and an intent outlasts that term.
 */
export class SharedLimits {
  readonly #partitions: readonly Partition[];
  #rounds = 0;

  constructor(partitions: readonly Partition[]) {
    this.#partitions = partitions;
  }

  async exchange(request: Exchange): Promise<ExchangeReply> {
    const { partition = 0, depth, writes } = request;
    const tentative = writes.map((write) => limited(write, depth, ([, most]) => this.#freeShare(most)));
    const first = await this.#partitions[partition].exchange({ ...request, writes: tentative, tentative: true });
    const open = writes.filter((_, index) => isOverLimit(first.outcomes[index].verdict));
    if (open.length === 0) return first;

    const second = await this.#countAndWrite({
      shard: request.shard,
      term: first.term,
      partition,
      depth,
      writes: open,
    });
    let next = 0;
    return {
      // Its revisions stay those that its tiles and its poll were read with.
      ...first,
      term: second.term,
      outcomes: first.outcomes.map((outcome) => (isOverLimit(outcome.verdict) ? second.outcomes[next++] : outcome)),
      changes: [...first.changes, ...second.changes],
    };
  }

  #freeShare(most: number): number {
    const share = most / this.#partitions.length;
    return share < EVEN_SHARE ? 0 : Math.floor(share / 2);
  }

  async #countAndWrite(
    request: Pick<Required<Exchange>, 'shard' | 'term' | 'partition' | 'depth' | 'writes'>,
  ): Promise<Pick<ExchangeReply, 'term' | 'outcomes' | 'changes'>> {
    const { shard, term, partition, depth, writes } = request;
    const holder = `${shard} ${term} ${++this.#rounds}`;
    const intent = new Map<Counter, number>();
    for (const [counter] of writes.flatMap((write) => limitsOf(write, depth)))
      intent.set(counter, (intent.get(counter) ?? 0) + 1);
    const withdraw = (): Promise<unknown> => this.#partitions[0].intend(holder, []).catch(ignoreOutage);
    const census = await this.#census(holder, intent).catch(ignoreOutage);
    if (!census) {
      await withdraw();
      return { term, outcomes: writes.map(({ key }) => ({ key, verdict: Verdict.unavailable })), changes: [] };
    }

    // A partition may fill its free share at any time, so that counts as taken.
    const taken = ([counter, most]: Limit): number[] =>
      (census.counts.get(counter) as number[]).map((count) => Math.max(count, this.#freeShare(most)));
    const room = (limit: Limit): number => taken(limit).reduce((left, count) => left - count, limit[1]);
    const isContested = (limit: Limit): boolean => {
      const earlier = census.earlier.get(limit[0]) ?? 0;
      return earlier > 0 && room(limit) > 0 && room(limit) < earlier + (intent.get(limit[0]) as number);
    };
    const within = (limit: Limit): number => Math.max(this.#freeShare(limit[1]), taken(limit)[partition] + room(limit));
    const clear = writes.filter((write) => !limitsOf(write, depth).some(isContested));
    // If this fails it may yet arrive, so the intent stays until it expires.
    const reply = await this.#partitions[partition].exchange({
      ...request,
      writes: clear.map((write) => limited(write, depth, within)),
      tiles: [],
    });
    await withdraw();
    const outcomeOf = (write: ObjectWrite): WriteOutcome =>
      reply.outcomes[clear.indexOf(write)] ?? { key: write.key, verdict: Verdict.stale };
    return { ...reply, outcomes: writes.map(outcomeOf) };
  }

  /** Each counter in each partition, and what others had intended to add before. */
  async #census(
    holder: string,
    intent: Map<Counter, number>,
  ): Promise<{ counts: Map<Counter, number[]>; earlier: Map<Counter, number> }> {
    const earlier = new Map<Counter, number>();
    for (const [counter, count] of (await this.#partitions[0].intend(holder, [...intent])).flat())
      earlier.set(counter, (earlier.get(counter) ?? 0) + count);
    const counters = [...intent.keys()];
    const found = await Promise.all(this.#partitions.map((partition) => partition.count(counters)));
    return { counts: new Map(counters.map((counter, at) => [counter, found.map((counts) => counts[at])])), earlier };
  }
}
