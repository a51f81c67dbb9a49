import type { Clock } from '@kiwano/runtime/pure';

/** Below this size a sweep is not worth its time. */
const MIN_SWEEP_SIZE = 64;

/** A map whose entries lapse. It sweeps whenever it has doubled, so it needs no timer. */
export class ExpiringMap<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();
  readonly #clock: Pick<Clock, 'nowMs'>;
  #sweepAtSize = MIN_SWEEP_SIZE;

  constructor(clock: Pick<Clock, 'nowMs'>) {
    this.#clock = clock;
  }

  /** With entries that have lapsed since the last sweep. */
  get size(): number {
    return this.#entries.size;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > this.#clock.nowMs() ? entry.value : undefined;
  }

  set(key: string, value: Value, ttlMs: number): void {
    this.#entries.set(key, { value, expiresAt: this.#clock.nowMs() + ttlMs });
    if (this.#entries.size >= this.#sweepAtSize) this.#sweep();
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  values(): Value[] {
    this.#sweep();
    return Array.from(this.#entries.values(), ({ value }) => value);
  }

  #sweep(): void {
    const now = this.#clock.nowMs();
    for (const [key, { expiresAt }] of this.#entries) if (expiresAt <= now) this.#entries.delete(key);
    this.#sweepAtSize = Math.max(MIN_SWEEP_SIZE, 2 * this.#entries.size);
  }
}
