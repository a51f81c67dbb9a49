interface Series {
  /** For each bucket alone, and last for what is above them all. */
  counts: Float64Array;
  sum: number;
}

interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

/** A histogram for prom-client's registry. The library's own hashes its labels for each value, which costs more than a move. */
export class Histogram {
  readonly name: string;
  readonly help: string;
  readonly type = 'histogram';
  readonly #buckets: number[];
  readonly #label: string | undefined;
  readonly #series = new Map<string | undefined, Series>();

  constructor(name: string, help: string, buckets: number[], label?: string) {
    this.name = name;
    this.help = help;
    this.#buckets = buckets;
    this.#label = label;
    if (!label) this.#add(undefined);
  }

  readonly observe = (value: number, labelValue?: string): void => {
    const series = this.#series.get(labelValue) ?? this.#add(labelValue);
    const buckets = this.#buckets;
    let bucket = 0;
    while (bucket < buckets.length && value > buckets[bucket]) bucket++;
    series.counts[bucket]++;
    series.sum += value;
  };

  /** The registry calls it at each scrape. */
  get(): { name: string; help: string; type: string; values: Sample[] } {
    const { name, help, type } = this;
    const values = [...this.#series].flatMap(([labelValue, { counts, sum }]): Sample[] => {
      const labels = this.#label ? { [this.#label]: String(labelValue) } : {};
      let count = 0;
      const buckets = [...this.#buckets, '+Inf'].map((le, bucket) => {
        count += counts[bucket];
        return { metricName: `${name}_bucket`, labels: { le, ...labels }, value: count };
      });
      return [
        ...buckets,
        { metricName: `${name}_sum`, labels, value: sum },
        { metricName: `${name}_count`, labels, value: count },
      ];
    });
    return { name, help, type, values };
  }

  #add(labelValue: string | undefined): Series {
    const series = { counts: new Float64Array(this.#buckets.length + 1), sum: 0 };
    this.#series.set(labelValue, series);
    return series;
  }
}
