import { createHistogram } from 'node:perf_hooks';

export interface Summary {
  samples: number;
  min: number;
  mean: number;
  p50: number;
  p99: number;
  max: number;
}

/** Values of 0 and up in fixed memory, to three digits, and no finer than a tenth. */
export class Distribution {
  readonly #histogram = createHistogram();

  record(value: number): void {
    // The histogram takes whole numbers from 1.
    this.#histogram.record(Math.round(value * 10) + 1);
  }

  /** Null if nothing was recorded. */
  summary(): Summary | null {
    const histogram = this.#histogram;
    if (histogram.count === 0) return null;
    const value = (recorded: number): number => Math.round(recorded - 1) / 10;
    return {
      samples: histogram.count,
      min: value(histogram.min),
      mean: value(histogram.mean),
      p50: value(histogram.percentile(50)),
      p99: value(histogram.percentile(99)),
      max: value(histogram.max),
    };
  }
}
