import { DEFAULT_SPACE, type Ref, type Refusal, replyRecord, type ServerMessage } from '@kiwano/protocol';
import type { RateLimiter } from '../connection/rate-limiter.ts';
import type { ProxyCounts } from '../counts.ts';

type AckFields = Omit<Extract<ServerMessage, { type: 'ack' }>, 'type' | 'ref'>;

/** Whoever sends requests and waits for answers: a player, or a connection that speaks in its own name. */
export abstract class Requester {
  readonly limiter: RateLimiter;
  readonly #counts: ProxyCounts;

  constructor(counts: ProxyCounts, limiter: RateLimiter) {
    this.#counts = counts;
    this.limiter = limiter;
  }

  /** The space of its requests that name none. */
  get space(): string {
    return DEFAULT_SPACE;
  }

  abstract reply(record: Uint8Array): void;

  /** For a record that the next of its kind replaces, so that a requester who is behind may miss it. */
  offer(record: Uint8Array): void {
    this.reply(record);
  }

  acknowledge(ref: Ref | undefined, fields?: AckFields): undefined {
    if (ref !== undefined) this.reply(replyRecord({ type: 'ack', ref, ...fields }));
  }

  refuse(refusal: Refusal & { avatar?: number }, ref?: Ref): void {
    this.#counts.refusals[refusal.code]++;
    this.reply(replyRecord({ type: 'error', ref, ...refusal }));
  }
}

export const forbidden = (message: string): Refusal => ({ code: 'forbidden', message });

export const NO_HOST: Refusal = {
  code: 'rate_limited',
  message: 'too many requests wait for a shard',
  retryAfterMs: 1000,
};
