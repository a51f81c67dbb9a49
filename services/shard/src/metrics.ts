import type { ShardSummary } from '@kiwano/overlay';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';
import { Counter, Histogram } from 'prom-client';

/** In tick budgets. */
const TICK_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2.5, 5];

/** Close together around the 20 to 60 of the default `k`. */
const VIEW_BUCKETS = [0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 60, 80, 100, 150, 200, 300, 500, 1000];

/** Cumulative, as in a histogram, but of the views that there are now. */
function countBySize(sizes: Int32Array): Record<string, number> {
  const sorted = sizes.toSorted();
  const counts: Record<string, number> = { '+Inf': sizes.length };
  let count = 0;
  for (const bound of VIEW_BUCKETS) {
    while (count < sorted.length && sorted[count] <= bound) count++;
    counts[bound] = count;
  }
  return counts;
}

interface LinkStats {
  traffic: { sentBytes: number };
  queuedBytes: number;
}

export interface ShardSources {
  summary(): ShardSummary;
  viewSizes(): Int32Array;
  busy(): number;
  links: Record<'peer' | 'proxy', LinkStats>;
}

export class ShardMetrics {
  readonly tickSeconds: Histogram;
  readonly phaseSeconds: Counter<'phase'>;
  readonly stalls: Counter;

  constructor({ metrics, settings }: RoleContext, { summary, viewSizes, busy, links }: ShardSources) {
    const registers = [metrics];
    const buckets = TICK_BUCKETS.map((budgets) => budgets / settings.tickHz);
    const byLink = (read: (stats: LinkStats) => number): Record<string, number> => ({
      peer: read(links.peer),
      proxy: read(links.proxy),
    });
    this.tickSeconds = new Histogram({
      name: 'kiwano_shard_tick_seconds',
      help: 'Duration of a tick',
      buckets,
      registers,
    });
    this.phaseSeconds = new Counter({
      name: 'kiwano_shard_phase_seconds_total',
      help: 'Time in each phase of the tick',
      labelNames: ['phase'],
      registers,
    });
    this.stalls = new Counter({
      name: 'kiwano_shard_stalls_total',
      help: 'Freezes after which the shard gave up its avatars',
      registers,
    });
    gaugeFrom(metrics, 'kiwano_shard_hosted', 'Avatars hosted', () => summary().hosted);
    gaugeFrom(
      metrics,
      'kiwano_shard_out_border',
      "Other shards' avatars that are held here",
      () => summary().outBorder,
    );
    gaugeFrom(metrics, 'kiwano_shard_peers', 'Shards that avatars are exchanged with', () => summary().peers);
    gaugeFrom(metrics, 'kiwano_shard_view_entries', 'Sum of the sizes of all views', () => summary().viewEntries);
    gaugeFrom(metrics, 'kiwano_shard_views', 'Views of at most this size', () => countBySize(viewSizes()), 'le');
    gaugeFrom(metrics, 'kiwano_shard_split_at', 'The setting --split-at', () => settings.splitAt);
    gaugeFrom(metrics, 'kiwano_shard_tick_budget_seconds', 'Time from tick to tick', () => 1 / settings.tickHz);
    gaugeFrom(metrics, 'kiwano_shard_busy_ratio', 'Share of the tick budget in use', busy);
    gaugeFrom(
      metrics,
      'kiwano_shard_queued_bytes',
      'Bytes that wait on links',
      () => byLink((stats) => stats.queuedBytes),
      'link',
    );
    counterFrom(
      metrics,
      'kiwano_shard_sent_bytes_total',
      'Bytes sent on links',
      () => byLink((stats) => stats.traffic.sentBytes),
      'link',
    );
    counterFrom(metrics, 'kiwano_shard_inserts_total', 'Avatars inserted', () => summary().counts.inserts);
    counterFrom(metrics, 'kiwano_shard_splits_total', 'Splits of this zone', () => summary().counts.splits);
    counterFrom(
      metrics,
      'kiwano_shard_transfers_total',
      'Avatars handed to other shards',
      () => summary().counts.transfers,
      'reason',
    );
  }
}
