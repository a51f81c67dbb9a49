import { Counter, Gauge, type Registry as Metrics } from 'prom-client';

/** One value, or one for each value of a label. */
type Read = () => number | Readonly<Record<string, number>>;

function samples(read: Read, label: string | undefined): [labels: Record<string, string>, value: number][] {
  const values = read();
  if (typeof values === 'number') return [[{}, values]];
  return Object.entries(values).map(([name, value]) => [{ [label as string]: name }, value]);
}

/** A gauge that is read when it is scraped, and costs nothing in between. */
export function gaugeFrom(metrics: Metrics, name: string, help: string, read: Read, label?: string): void {
  const collect = (): void => {
    for (const [labels, value] of samples(read, label)) gauge.set(labels, value);
  };
  const gauge: Gauge = new Gauge({ name, help, labelNames: label ? [label] : [], registers: [metrics], collect });
}

/** Likewise, for a total that is kept elsewhere. */
export function counterFrom(metrics: Metrics, name: string, help: string, read: Read, label?: string): void {
  const collect = (): void => {
    counter.reset();
    for (const [labels, value] of samples(read, label)) counter.inc(labels, value);
  };
  const counter: Counter = new Counter({ name, help, labelNames: label ? [label] : [], registers: [metrics], collect });
}
