import type { Panel } from './panels.ts';

/** Writes PromQL over the series that a dashboard's variables select. */
export class Scope {
  readonly #matchers: string;

  constructor(matchers: string) {
    this.#matchers = matchers;
  }

  series(metric: string, matcher?: string): string {
    return `${metric}{${this.#matchers}${matcher ? `,${matcher}` : ''}}`;
  }

  sum(metric: string, by?: string): string {
    return sum(this.series(metric), by);
  }

  rate(metric: string, by?: string): string {
    return sum(`rate(${this.series(metric)}[$__rate_interval])`, by);
  }

  quantile(share: number, histogram: string, by?: string): string {
    return `histogram_quantile(${share}, ${this.rate(`${histogram}_bucket`, by ? `le, ${by}` : 'le')})`;
  }

  /** The panels about the Node processes of one role. */
  processPanels(role: string): Panel[] {
    const ofRole = (metric: string): string => this.series(metric, `role="${role}"`);
    return [
      {
        title: 'CPU',
        description: 'Of one core. Nearly all work is on one thread, so 100% is the end.',
        unit: 'percentunit',
        queries: { '{{instance}}': `rate(${ofRole('process_cpu_seconds_total')}[$__rate_interval])` },
      },
      {
        title: 'Event-loop delay, p99',
        description: 'An idle process shows 10 ms, the interval at which this is sampled.',
        unit: 's',
        queries: { '{{instance}}': ofRole('nodejs_eventloop_lag_p99_seconds') },
      },
      {
        title: 'Memory',
        description: 'Resident.',
        unit: 'bytes',
        queries: { '{{instance}}': ofRole('process_resident_memory_bytes') },
      },
    ];
  }
}

function sum(query: string, by: string | undefined): string {
  return by ? `sum by (${by}) (${query})` : `sum(${query})`;
}

export const FLEET = new Scope('job="$job"');
export const CHOSEN = new Scope('job="$job",instance=~"$instance"');
