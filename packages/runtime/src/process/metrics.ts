import { collectDefaultMetrics, type Gauge, type Registry as Metrics } from 'prom-client';

/** Each sample wakes the process, and a hundred a second take 1% of a core. This period meets every phase of a tick. */
const LAG_SAMPLE_MS = 237;

/** prom-client's own period, which its figures include. Dashboards and alerts expect that. */
const INCLUDED_MS = 10;

const LAG_FIGURES = ['min', 'max', 'mean', 'p50', 'p90', 'p99'];

/** CPU, memory and event-loop delay. They belong to the process, so only one of its roles takes them. */
export function addProcessMetrics(metrics: Metrics): void {
  collectDefaultMetrics({ register: metrics, eventLoopMonitoringPrecision: LAG_SAMPLE_MS });
  for (const figure of LAG_FIGURES) {
    const gauge = metrics.getSingleMetric(`nodejs_eventloop_lag_${figure}_seconds`) as Gauge;
    const set = gauge.set.bind(gauge);
    // Two scrapes may have no sample between them.
    const delayOf = (seconds: number): number => (seconds < 1e9 && Math.max(0, seconds - LAG_SAMPLE_MS / 1000)) || 0;
    gauge.set = ((labels: object, seconds: number): void =>
      set(labels, delayOf(seconds) + INCLUDED_MS / 1000)) as Gauge['set'];
  }
}

/** One exposition for roles that share a process. prom-client's own merge refuses a name that two roles use. */
export async function mergedMetricsText(registries: readonly Metrics[]): Promise<string> {
  const families = new Map<string, string[]>();
  for (const registry of registries) {
    for (const { name } of registry.getMetricsAsArray()) {
      const lines = (await registry.getSingleMetricAsString(name)).split('\n').filter(Boolean);
      const family = families.get(name);
      if (family) family.push(...lines.filter((line) => !line.startsWith('#')));
      else families.set(name, lines);
    }
  }
  return `${[...families.values()].flat().join('\n')}\n`;
}
