import type { ProxyContext } from '@kiwano/proxy-core';
import { zeroCounts } from '@kiwano/runtime/pure';

const WARN_EVERY_MS = 10_000;

const DROP_CAUSES = {
  queue_full: 'too many wait for Redis',
  visit_ended: 'its visit has ended',
  rate_limited: 'the rules emit too many for one avatar',
} as const;

type DropCause = keyof typeof DROP_CAUSES;

type Parts = Pick<ProxyContext, 'meter' | 'clock' | 'log'>;

/** A proxy's metrics of events. They stay at 0 without `--events`. */
export class EventCounts {
  written = 0;
  queued = 0;
  /** When the store last confirmed a write, by stream. */
  readonly confirmedAtMs: number[] = [];
  readonly #parts: Parts;
  readonly #dropped = zeroCounts(Object.keys(DROP_CAUSES) as DropCause[]);
  #warnedMs = Number.NEGATIVE_INFINITY;

  constructor(parts: Parts) {
    const { meter } = parts;
    this.#parts = parts;
    meter.counter('kiwano_proxy_events_written_total', 'Events added to the stream', () => this.written);
    meter.counter('kiwano_proxy_events_dropped_total', 'Events not written, by cause', () => this.#dropped, 'cause');
    meter.gauge('kiwano_proxy_events_queued', 'Events and positions that wait for Redis', () => this.queued);
    meter.gauge('kiwano_proxy_events_write_age_seconds', 'Time since Redis confirmed a write to every stream', () =>
      Math.max(0, ...this.confirmedAtMs.map((atMs) => (parts.clock.nowMs() - atMs) / 1000)),
    );
  }

  drop(cause: DropCause): void {
    const { clock, log } = this.#parts;
    this.#dropped[cause]++;
    if (clock.nowMs() - this.#warnedMs < WARN_EVERY_MS) return;
    this.#warnedMs = clock.nowMs();
    log.warn({ cause }, `an event was dropped: ${DROP_CAUSES[cause]}`);
  }
}
