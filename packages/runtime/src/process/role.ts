import { destination, type Logger, pino } from 'pino';
import { Registry as Metrics } from 'prom-client';
import type { Clock } from '../pure/clock.ts';
import type { Meter } from '../pure/meter.ts';
import type { Settings } from '../settings/settings.ts';
import { PrometheusMeter } from './prometheus-meter.ts';
import { SYSTEM_CLOCK } from './system-clock.ts';

export interface Role {
  /** Whether it can do its job now. */
  ready(): boolean;
  /** With `drain`, it first hands its work to others, within `drainTimeoutMs`. */
  stop(options: { drain: boolean }): Promise<void>;
}

export interface RoleContext {
  settings: Settings;
  log: Logger;
  metrics: Metrics;
  meter: Meter;
  clock: Clock;
}

/** Standard output is for results. Writes are synchronous so that the last lines survive an exit. */
const stderr = destination({ fd: 2, sync: true });

/** `labels` mark each of the role's log lines and metrics. `replica` tells apart like roles in one process. */
export function createRoleContext(settings: Settings, labels: { role: string; replica?: number }): RoleContext {
  const metrics = new Metrics();
  metrics.setDefaultLabels(labels);
  const log = pino(
    {
      level: settings.logLevel,
      base: labels,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    stderr,
  );
  return { settings, log, metrics, meter: new PrometheusMeter(metrics), clock: SYSTEM_CLOCK };
}
