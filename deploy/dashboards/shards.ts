import { dashboard } from './panels.ts';
import { CHOSEN } from './queries.ts';
import { BUSY_LIMIT, transfers, viewSizes } from './shared-panels.ts';

const each = (metric: string): Record<string, string> => ({ '{{instance}}': CHOSEN.series(metric) });
const budget = `min(${CHOSEN.series('kiwano_shard_tick_budget_seconds')})`;
const ticks = CHOSEN.rate('kiwano_shard_tick_seconds_count', 'instance');
const phases = CHOSEN.rate('kiwano_shard_phase_seconds_total', 'instance, phase');
const active = `${CHOSEN.series('kiwano_shard_hosted')} > 0`;

export const shards = dashboard({
  name: 'shards',
  title: 'shards',
  instancesOf: 'kiwano_shard_hosted',
  stats: [],
  rows: {
    Zones: [
      {
        title: 'Hosted',
        description: 'A shard above the line splits, if another is idle.',
        queries: { ...each('kiwano_shard_hosted'), 'split at': `min(${CHOSEN.series('kiwano_shard_split_at')})` },
      },
      {
        title: 'Out-border',
        description: "Copies of other shards' avatars: the price of sharing the world.",
        queries: each('kiwano_shard_out_border'),
      },
      { title: 'Peers', description: 'Shards that avatars are exchanged with.', queries: each('kiwano_shard_peers') },
      viewSizes(CHOSEN),
    ],
    Ticks: [
      {
        title: 'Tick time by phase, as a share of the budget',
        description: 'The mean tick of the active shards. Past the line, a shard skips ticks.',
        unit: 'percentunit',
        stacked: true,
        limit: BUSY_LIMIT,
        queries: {
          '{{phase}}': `avg by (phase) (${phases} / on (instance) group_left () ${ticks} and on (instance) ${active}) / scalar(${budget})`,
        },
      },
      {
        title: 'Tick time, p99',
        description: 'Against the time from one tick to the next.',
        unit: 's',
        queries: { '{{instance}}': CHOSEN.quantile(0.99, 'kiwano_shard_tick_seconds', 'instance'), budget },
      },
      {
        title: 'Budget in use',
        description: 'Ticks, and the inputs and borders between them.',
        unit: 'percentunit',
        limit: BUSY_LIMIT,
        queries: each('kiwano_shard_busy_ratio'),
      },
      {
        title: 'Ticks a second',
        description: 'An overloaded shard takes every second or third.',
        queries: { '{{instance}}': ticks },
      },
    ],
    Traffic: [
      transfers(CHOSEN),
      {
        title: 'Inserts, splits and freezes a minute',
        description: 'An insert is a join or a recovery. After a freeze, a shard gives up its avatars.',
        queries: {
          inserts: `60 * ${CHOSEN.rate('kiwano_shard_inserts_total')}`,
          splits: `60 * ${CHOSEN.rate('kiwano_shard_splits_total')}`,
          freezes: `60 * ${CHOSEN.rate('kiwano_shard_stalls_total')}`,
        },
      },
      {
        title: 'Sent',
        description: 'To other shards, and to proxies.',
        unit: 'Bps',
        queries: { 'to {{link}}': CHOSEN.rate('kiwano_shard_sent_bytes_total', 'link') },
      },
      {
        title: 'Messages',
        description: 'Sent and received. Each costs a shard tens of microseconds, whatever its size.',
        unit: 'ops',
        queries: { '{{link}}': CHOSEN.rate('kiwano_shard_messages_total', 'link') },
      },
      {
        title: 'Queued on links',
        description: 'A link breaks at 128 MiB.',
        unit: 'bytes',
        queries: { '{{instance}} to {{link}}': CHOSEN.series('kiwano_shard_queued_bytes') },
      },
    ],
    Processes: CHOSEN.processPanels('shard'),
  },
});
