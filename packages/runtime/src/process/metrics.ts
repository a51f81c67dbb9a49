import { collectDefaultMetrics, type Registry as Metrics } from 'prom-client';

/** CPU, memory and event-loop delay. They belong to the process, so only one of its roles takes them. */
export function addProcessMetrics(metrics: Metrics): void {
  collectDefaultMetrics({ register: metrics });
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
