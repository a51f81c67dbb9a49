import type { RoleContext } from '@kiwano/runtime';
import { zeroCounts } from '@kiwano/runtime/pure';
import { type Scheduler, type ShardSummary, TICK_PHASES, type TickPhase } from '@kiwano/shard-core';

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
  traffic: { sentBytes: number; sentPackets: number; receivedPackets: number };
  queuedBytes: number;
}

export class ShardMetrics {
  stalls = 0;
  readonly observeTick: (seconds: number) => void;
  readonly #context: RoleContext;
  readonly #phaseSeconds = zeroCounts(TICK_PHASES);

  constructor(context: RoleContext) {
    const { meter, settings } = context;
    const buckets = TICK_BUCKETS.map((budgets) => budgets / settings.tickHz);
    this.#context = context;
    this.observeTick = meter.histogram('kiwano_shard_tick_seconds', 'Duration of a tick', buckets);
    meter.counter(
      'kiwano_shard_phase_seconds_total',
      'Time in each phase of the tick',
      () => this.#phaseSeconds,
      'phase',
    );
    meter.counter('kiwano_shard_stalls_total', 'Freezes after which the shard gave up its avatars', () => this.stalls);
  }

  addPhase(phase: TickPhase, seconds: number): void {
    this.#phaseSeconds[phase] += seconds;
  }

  sample(scheduler: Scheduler, links: Record<'peer' | 'proxy', LinkStats>): void {
    const { meter, settings, clock } = this.#context;
    const summary = (): ShardSummary => scheduler.shard.summary();
    const viewSizes = (): Int32Array => scheduler.shard.viewSizes();
    const busy = (): number => scheduler.pacer.pace(clock.nowMs()).busy;
    const byLink = (read: (stats: LinkStats) => number): Record<string, number> => ({
      peer: read(links.peer),
      proxy: read(links.proxy),
    });

    meter.gauge('kiwano_shard_hosted', 'Avatars hosted', () => summary().hosted);
    meter.gauge('kiwano_shard_out_border', "Other shards' avatars that are held here", () => summary().outBorder);
    meter.gauge('kiwano_shard_peers', 'Shards that avatars are exchanged with', () => summary().peers);
    meter.gauge('kiwano_shard_view_entries', 'Sum of the sizes of all views', () => summary().viewEntries);
    meter.gauge('kiwano_shard_views', 'Views of at most this size', () => countBySize(viewSizes()), 'le');
    meter.gauge('kiwano_shard_split_at', 'The setting --split-at', () => settings.splitAt);
    meter.gauge('kiwano_shard_tick_budget_seconds', 'Time from tick to tick', () => 1 / settings.tickHz);
    meter.gauge('kiwano_shard_busy_ratio', 'Share of the tick budget in use', busy);
    meter.gauge(
      'kiwano_shard_queued_bytes',
      'Bytes that wait on links',
      () => byLink((stats) => stats.queuedBytes),
      'link',
    );
    meter.counter(
      'kiwano_shard_sent_bytes_total',
      'Bytes sent on links',
      () => byLink((stats) => stats.traffic.sentBytes),
      'link',
    );
    meter.counter(
      'kiwano_shard_messages_total',
      'Messages sent and received on links, without heartbeats',
      () => byLink(({ traffic }) => traffic.sentPackets + traffic.receivedPackets),
      'link',
    );
    meter.counter('kiwano_shard_inserts_total', 'Avatars inserted', () => summary().counts.inserts);
    meter.counter('kiwano_shard_splits_total', 'Splits of this zone', () => summary().counts.splits);
    meter.counter(
      'kiwano_shard_transfers_total',
      'Avatars handed to other shards',
      () => summary().counts.transfers,
      'reason',
    );
  }
}
