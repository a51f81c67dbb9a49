/** One value, or one for each value of a label. */
export type Reading = () => number | Readonly<Record<string, number>>;

/**
 * Where logic declares its metrics. Gauges and counters are read when they are scraped, so they cost nothing in
 * between. A name that is declared again keeps its series, and is read from the newer source.
 */
export interface Meter {
  gauge(name: string, help: string, read: Reading, label?: string): void;
  counter(name: string, help: string, read: Reading, label?: string): void;
  /** Returns the function that records one value. */
  histogram(
    name: string,
    help: string,
    buckets: number[],
    label?: string,
  ): (value: number, labelValue?: string) => void;
}

/** Totals by label. Prometheus misses the first rise of a series that did not exist at 0. */
export function zeroCounts<Label extends string>(labels: readonly Label[]): Record<Label, number> {
  return Object.fromEntries(labels.map((label) => [label, 0])) as Record<Label, number>;
}
