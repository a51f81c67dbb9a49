import { Counter, Gauge, type Metric, type Registry as Metrics } from 'prom-client';
import type { Meter, Reading } from '../pure/meter.ts';
import { Histogram } from './histogram.ts';

export class PrometheusMeter implements Meter {
  readonly #metrics: Metrics;
  readonly #readings = new Map<string, Reading>();

  constructor(metrics: Metrics) {
    this.#metrics = metrics;
  }

  gauge(name: string, help: string, read: Reading, label?: string): void {
    if (!this.#isNew(name, read)) return;
    const collect = (): void => {
      for (const [labels, value] of this.#samples(name, label)) gauge.set(labels, value);
    };
    const gauge: Gauge = new Gauge({ ...this.#options(name, help, label), collect });
  }

  counter(name: string, help: string, read: Reading, label?: string): void {
    if (!this.#isNew(name, read)) return;
    const collect = (): void => {
      counter.reset();
      for (const [labels, value] of this.#samples(name, label)) counter.inc(labels, value);
    };
    const counter: Counter = new Counter({ ...this.#options(name, help, label), collect });
  }

  histogram(name: string, help: string, buckets: number[], label?: string): ReturnType<Meter['histogram']> {
    const known: unknown = this.#metrics.getSingleMetric(name);
    if (known instanceof Histogram) return known.observe;
    const histogram = new Histogram(name, help, buckets, label);
    this.#metrics.registerMetric(histogram as unknown as Metric);
    return histogram.observe;
  }

  #isNew(name: string, read: Reading): boolean {
    const known = this.#readings.has(name);
    this.#readings.set(name, read);
    return !known;
  }

  #options(
    name: string,
    help: string,
    label?: string,
  ): { name: string; help: string; labelNames: string[]; registers: Metrics[] } {
    return { name, help, labelNames: label ? [label] : [], registers: [this.#metrics] };
  }

  #samples(name: string, label: string | undefined): [labels: Record<string, string>, value: number][] {
    const values = (this.#readings.get(name) as Reading)();
    if (typeof values === 'number') return [[{}, values]];
    return Object.entries(values).map(([labelValue, value]) => [{ [label as string]: labelValue }, value]);
  }
}
