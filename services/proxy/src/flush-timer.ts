import { FLUSH_LEADS, relaysPerTick } from '@kiwano/rpc/messages';
import type { Settings } from '@kiwano/runtime';

/** Says when to send the inputs so far: a few times ahead of each moment at which shards send positions. */
export class FlushTimer {
  readonly #beatMs: number;
  /** Within a beat, in ascending order. */
  readonly #offsetsMs: number[];
  readonly #flush: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(settings: Settings, flush: () => void) {
    const periodMs = 1000 / settings.tickHz;
    this.#beatMs = periodMs / relaysPerTick(settings);
    const offsetsMs = FLUSH_LEADS.map((lead) => this.#beatMs - lead * periodMs).filter((offsetMs) => offsetMs > 0);
    this.#offsetsMs = offsetsMs.length > 0 ? offsetsMs : [0];
    this.#flush = flush;
    this.#schedule();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  #schedule(): void {
    const phaseMs = Date.now() % this.#beatMs;
    // A timer can fire a millisecond early.
    const nextMs = this.#offsetsMs.find((offsetMs) => offsetMs > phaseMs + 1) ?? this.#offsetsMs[0] + this.#beatMs;
    this.#timer = setTimeout(() => {
      this.#schedule();
      this.#flush();
    }, nextMs - phaseMs);
  }
}
