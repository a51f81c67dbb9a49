import { setTimeout as sleep } from 'node:timers/promises';
import { Counter, Histogram } from 'prom-client';
import { expect, test } from 'vitest';
import { CORE_SETTINGS } from '../settings/catalog.ts';
import { addProcessMetrics, mergedMetricsText } from './metrics.ts';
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

const newContext = () => createRoleContext(CORE_SETTINGS.defaults('dev'), { role: 'proxy' });

test.each([undefined, 'hook'])("a histogram reads as prom-client's own, with the label %s", async (label) => {
  const [ours, theirs] = [newContext(), newContext()];
  const buckets = [0.00001, 0.5, 2];
  const observe = ours.meter.histogram('seconds', 'Time', buckets, label);
  const stock = new Histogram({
    name: 'seconds',
    help: 'Time',
    buckets,
    labelNames: label ? [label] : [],
    registers: [theirs.metrics],
  });
  // The order of labels means nothing.
  const textOf = async ({ metrics }) =>
    (await metrics.metrics()).replace(/(?<={).*(?=})/g, (labels) => labels.split(',').sort());
  expect(await textOf(ours)).toBe(await textOf(theirs));
  for (const [index, value] of [0, 0.5, 0.6, 2, 3, 0.25].entries()) {
    const hook = label && ['move', 'a"b'][index % 2];
    observe(value, hook);
    stock.observe(label ? { hook } : {}, value);
  }
  expect(await textOf(ours)).toBe(await textOf(theirs));
});

test('the delay of the event loop includes 10 ms, and not the time between its samples', async () => {
  const { metrics } = newContext();
  addProcessMetrics(metrics);
  const read = async (figure) => Number(new RegExp(`lag_${figure}_seconds{.*} (.*)`).exec(await metrics.metrics())[1]);
  expect(await read('min')).toBe(0.01);
  await expect.poll(() => read('max'), { interval: 600 }).toSatisfy((seconds) => seconds >= 0.01 && seconds < 0.2);
  const stallAndRead = () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
    return sleep(1).then(() => read('max'));
  };
  await expect.poll(stallAndRead, { interval: 300 }).toBeGreaterThan(0.2);
});
