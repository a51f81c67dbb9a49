import type { Panel } from './panels.ts';
import type { Scope } from './queries.ts';

export const LATENCY = 'kiwano_proxy_move_to_view_seconds';

/** The share of its tick budget past which a shard skips ticks. */
export const BUSY_LIMIT = { below: 0.8 };

export const latency = (scope: Scope): Panel => ({
  title: 'Move to view',
  description: "From a move's arrival at a proxy until it is written to a neighbor. Sampled.",
  unit: 's',
  queries: {
    median: scope.quantile(0.5, LATENCY),
    p90: scope.quantile(0.9, LATENCY),
    p99: scope.quantile(0.99, LATENCY),
  },
});

export const viewSizes = (scope: Scope): Panel => {
  const quantile = (share: number): string => `histogram_quantile(${share}, ${scope.sum('kiwano_shard_views', 'le')})`;
  return {
    title: 'View sizes',
    description: 'Avatars in a view, with those who linger.',
    queries: {
      p1: quantile(0.01),
      mean: `${scope.sum('kiwano_shard_view_entries')} / ${scope.sum('kiwano_shard_hosted')}`,
      p99: quantile(0.99),
    },
  };
};

/** A counter's rate, stacked by one label. */
function rateBy(title: string, description: string, metric: string, label: string): (scope: Scope) => Panel {
  return (scope) => ({
    title: `${title} a second`,
    description,
    stacked: true,
    queries: { [`{{${label}}}`]: scope.rate(metric, label) },
  });
}

export const transfers = rateBy(
  'Transfers',
  'Avatars handed from one shard to another. Clients notice nothing.',
  'kiwano_shard_transfers_total',
  'reason',
);
export const resets = rateBy(
  'Resets',
  'Views sent again in full. A deploy causes none.',
  'kiwano_proxy_resets_total',
  'cause',
);
export const closes = rateBy(
  'Closes',
  '4001 is a drain, 4008 a slow reader, 1006 a broken connection, and 4501 a wrong token.',
  'kiwano_proxy_closes_total',
  'code',
);
export const refusals = rateBy('Refusals', 'Errors sent to clients.', 'kiwano_proxy_refusals_total', 'code');
