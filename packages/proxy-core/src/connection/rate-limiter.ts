import type { Refusal } from '@kiwano/protocol';
import type { Clock, Settings } from '@kiwano/runtime/pure';

/** How many times its limits a client may send, moves and refused messages too, before it is read more slowly. */
export const READ_FACTOR = 25;

/** A frame counts once more for each so many bytes, unless the limits allow larger messages. */
const MIN_BYTES_A_FRAME = 256;

export type Rates = Pick<
  Settings,
  'messagesPerSecond' | 'messageBurst' | 'sendBytesPerSecond' | 'maxStateBytes' | 'maxDataBytes'
>;

/** What one connection may still send: token buckets for messages and for bytes to others, and a pace of reading. */
export class RateLimiter {
  readonly #rates: Rates;
  readonly #clock: Pick<Clock, 'nowMs'>;
  #messages = Number.POSITIVE_INFINITY;
  #bytes = Number.POSITIVE_INFINITY;
  #filledAtMs = 0;
  #framesRead = 0;
  #readUntilMs = 0;

  constructor(rates: Rates, clock: Pick<Clock, 'nowMs'>) {
    this.#clock = clock;
    this.#rates = rates;
  }

  /** Spends one message and `bytes`, or nothing at all. */
  spend(bytes: number): Refusal | undefined {
    const { messagesPerSecond, messageBurst, sendBytesPerSecond, maxStateBytes, maxDataBytes } = this.#rates;
    const nowMs = this.#clock.nowMs();
    const seconds = (nowMs - this.#filledAtMs) / 1000;
    this.#filledAtMs = nowMs;
    this.#messages = Math.min(this.#messages + seconds * messagesPerSecond, messageBurst);
    // The largest message must fit, however low the rate.
    const byteBurst = Math.max(sendBytesPerSecond, maxStateBytes, maxDataBytes);
    this.#bytes = Math.min(this.#bytes + seconds * sendBytesPerSecond, byteBurst);

    const messageWait = (1 - this.#messages) / messagesPerSecond;
    const byteWait = (bytes - this.#bytes) / sendBytesPerSecond;
    if (messageWait > 0 || byteWait > 0) {
      const limit =
        byteWait > messageWait ? `${sendBytesPerSecond} bytes of data and state` : `${messagesPerSecond} messages`;
      const retryAfterMs = Math.ceil(1000 * Math.max(messageWait, byteWait));
      return { code: 'rate_limited', message: `over the limit of ${limit} a second`, retryAfterMs };
    }
    this.#messages--;
    this.#bytes -= bytes;
    return undefined;
  }

  /** Counts a frame, and returns how long reading should pause. It looks at the clock once in a second's worth. */
  read(frameBytes: number): number {
    const { messagesPerSecond, sendBytesPerSecond } = this.#rates;
    this.#framesRead += 1 + frameBytes / Math.max(MIN_BYTES_A_FRAME, sendBytesPerSecond / messagesPerSecond);
    const seconds = this.#framesRead / (READ_FACTOR * messagesPerSecond);
    if (seconds < 1) return 0;
    this.#framesRead = 0;
    const nowMs = this.#clock.nowMs();
    this.#readUntilMs = Math.max(this.#readUntilMs + 1000 * seconds, nowMs);
    return this.#readUntilMs - nowMs;
  }
}
