import { beatsPerTick, FLUSH_LEADS } from '@kiwano/rpc/messages';
import type { Clock, Settings } from '@kiwano/runtime/pure';

/** Calls `flush` a few times ahead of each moment at which shards send positions, until the clock stops. */
export function scheduleFlushes(settings: Settings, clock: Clock, flush: () => void): void {
  const periodMs = 1000 / settings.tickHz;
  const beatMs = periodMs / beatsPerTick(settings);
  // Within a beat, in ascending order.
  const offsetsMs = FLUSH_LEADS.map((lead) => beatMs - lead * periodMs).filter((offsetMs) => offsetMs > 0);

  const schedule = (): void => {
    const phaseMs = clock.unixMs() % beatMs;
    // A timer can fire a millisecond early.
    const nextMs = offsetsMs.find((offsetMs) => offsetMs > phaseMs + 1) ?? (offsetsMs[0] ?? 0) + beatMs;
    clock.after(nextMs - phaseMs, () => {
      schedule();
      flush();
    });
  };
  schedule();
}
