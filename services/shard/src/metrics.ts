import type { ShardSummary } from '@kiwano/overlay';
import { counterFrom, gaugeFrom, type RoleContext } from '@kiwano/runtime';
import { Counter, Histogram } from 'prom-client';

/** In tick budgets. */
const TICK_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2.5, 5];

interface LinkStats {
  traffic: { sentBytes: number };
  queuedBytes: number;
}

export interface ShardSources {
  summary(): ShardSummary;
  busy(): number;
  links: Record<'peer' | 'proxy', LinkStats>;
}

export class ShardMetrics {
  readonly tickSeconds: Histogram;
  readonly phaseSeconds: Counter<'phase'>;
  readonly stalls: Counter;

  constructor({ metrics, settings }: RoleContext, { summary, busy, links }: ShardSources) {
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
