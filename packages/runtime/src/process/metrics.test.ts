import { Counter } from 'prom-client';
import { expect, test } from 'vitest';
import { CORE_SETTINGS } from '../settings/catalog.ts';
import { mergedMetricsText } from './metrics.ts';
import { createRoleContext } from './role.ts';

test('roles that share a metric name merge into one family', async () => {
  const registries = [0, 1].map((replica) => {
    const { metrics } = createRoleContext(CORE_SETTINGS.defaults('dev'), { role: 'shard', replica });
    new Counter({ name: 'ticks_total', help: 'Ticks', registers: [metrics] }).inc(replica + 5);
    return metrics;
  });
  expect((await mergedMetricsText(registries)).split('\n')).toEqual([
    '# HELP ticks_total Ticks',
    '# TYPE ticks_total counter',
    'ticks_total{role="shard",replica="0"} 5',
    'ticks_total{role="shard",replica="1"} 6',
    '',
  ]);
});
