import { beatsPerTick, FLUSH_LEADS } from '@kiwano/rpc/messages';
import type { Clock, Settings, Timer } from '@kiwano/runtime/pure';

/** With no client to wait for it, a flush only tidies up. */
const IDLE_MS = 1000;

/**
 * Calls `flush` a few times ahead of each moment at which shards send positions, until the clock stops. While the
 * proxy is idle it does so seldom. Returns what must be called when that may have ended.
 */
export function scheduleFlushes(
  settings: Settings,
  clock: Clock,
  flush: () => void,
  isIdle: () => boolean,
): () => void {
  const periodMs = 1000 / settings.tickHz;
  const beatMs = periodMs / beatsPerTick(settings);
  // Within a beat, in ascending order.
  const offsetsMs = FLUSH_LEADS.map((lead) => beatMs - lead * periodMs).filter((offsetMs) => offsetMs > 0);

  let idleTimer: Timer | undefined;
  const run = (): void => {
    schedule(isIdle());
    flush();
  };
  const schedule = (idle: boolean): void => {
    idleTimer = idle ? clock.after(IDLE_MS, run) : undefined;
    if (idle) return;
    const phaseMs = clock.unixMs() % beatMs;
    // A timer can fire a millisecond early.
    const nextMs = offsetsMs.find((offsetMs) => offsetMs > phaseMs + 1) ?? (offsetsMs[0] ?? 0) + beatMs;
    clock.after(nextMs - phaseMs, run);
  };
  schedule(false);
  return () => {
    if (!idleTimer) return;
    idleTimer.cancel();
    schedule(false);
    flush();
  };
}
