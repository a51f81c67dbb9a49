import type { Refusal } from '@kiwano/protocol';
import type { Settings } from '@kiwano/runtime/pure';

/** What a copy counts beyond its payload: its envelope, and the work for each receiver. */
const COPY_OVERHEAD_BYTES = 128;

/** The default follows `--send-bytes-per-second`, so that a world which raises that rate can use it. */
const DEFAULT_RECEIVERS = 256;
const MIN_DEFAULT_BYTES_PER_SECOND = 4 * 1024 * 1024;

/** Enough to place a hundred small objects at once among 2,000 players. */
const SAVED_SECONDS = 10;

export type FanOutSettings = Pick<Settings, 'fanOutBytesPerSecond' | 'sendBytesPerSecond' | 'tickHz'>;

/**
 * Bounds the bytes that one client makes its proxy send to others. A message's receivers are known only when it is
 * delivered, so the balance can go below zero, and the client is refused until that debt is paid off.
 */
export class FanOutLimit {
  readonly #bytesPerSecond: number;
  readonly #tickMs: number;
  #balanceBytes: number;
  #filledAtMs: number;
  /** The largest state since the start of the tick. */
  #state = { bytes: 0, sinceMs: -Infinity };

  constructor(settings: FanOutSettings, nowMs: number) {
    this.#bytesPerSecond =
      settings.fanOutBytesPerSecond ??
      Math.max(MIN_DEFAULT_BYTES_PER_SECOND, DEFAULT_RECEIVERS * settings.sendBytesPerSecond);
    this.#tickMs = 1000 / settings.tickHz;
    // Without savings, so that little is gained by connecting again.
    this.#balanceBytes = this.#bytesPerSecond;
    this.#filledAtMs = nowMs;
  }

  refusal(nowMs: number): Refusal | undefined {
    this.#fill(nowMs);
    if (this.#balanceBytes >= 0) return undefined;
    return {
      code: 'rate_limited',
      message: `over the limit of ${this.#bytesPerSecond} bytes a second for all receivers together`,
      retryAfterMs: Math.ceil((-1000 * this.#balanceBytes) / this.#bytesPerSecond),
    };
  }

  charge(bytes: number, receivers: number, nowMs: number): void {
    this.#fill(nowMs);
    this.#balanceBytes -= (bytes + COPY_OVERHEAD_BYTES) * receivers;
  }

  /** Only one state a tick goes out, in an update that is sent anyway, so only the bytes of the largest count. */
  chargeState(bytes: number, receivers: number, nowMs: number): void {
    this.#fill(nowMs);
    if (nowMs - this.#state.sinceMs >= this.#tickMs) this.#state = { bytes: 0, sinceMs: nowMs };
    if (bytes <= this.#state.bytes) return;
    this.#balanceBytes -= (bytes - this.#state.bytes) * receivers;
    this.#state.bytes = bytes;
  }

  #fill(nowMs: number): void {
    const earnedBytes = ((nowMs - this.#filledAtMs) / 1000) * this.#bytesPerSecond;
    this.#balanceBytes = Math.min(this.#balanceBytes + earnedBytes, SAVED_SECONDS * this.#bytesPerSecond);
    this.#filledAtMs = nowMs;
  }
}
