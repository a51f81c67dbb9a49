import { dashboard } from './panels.ts';
import { CHOSEN } from './queries.ts';
import { closes, latency, refusals, resets } from './shared-panels.ts';

const connections = CHOSEN.series('kiwano_proxy_connections');

export const proxies = dashboard({
  name: 'proxies',
  title: 'proxies',
  instancesOf: 'kiwano_proxy_connections',
  stats: [],
  rows: {
    Clients: [
      { title: 'Connections', description: 'Open WebSockets.', queries: { '{{instance}}': connections } },
      {
        title: 'Room in use',
        description: 'Connections, of --max-connections.',
        unit: 'percentunit',
        queries: { '{{instance}}': `${connections} / ${CHOSEN.series('kiwano_proxy_max_connections')}` },
      },
      {
        title: 'Links to shards',
        description: 'In a large fleet, many links mean cameras, groups, or clients that do not say where they are.',
        queries: { '{{instance}}': CHOSEN.series('kiwano_proxy_shard_links') },
      },
      {
        title: 'Joins a second',
        description: 'One that resumed took its avatar up again, unnoticed by others.',
        stacked: true,
        queries: { 'resumed: {{resumed}}': CHOSEN.rate('kiwano_proxy_joins_total', 'resumed') },
      },
      latency(CHOSEN),
    ],
    Traffic: [
      {
        title: 'Messages in and writes out a second',
        description: "Writes to sockets are most of a proxy's work.",
        queries: {
          messages: CHOSEN.rate('kiwano_proxy_received_messages_total'),
          writes: CHOSEN.rate('kiwano_proxy_writes_total'),
        },
      },
      {
        title: 'Sent to clients',
        description: 'Without TLS and TCP headers.',
        unit: 'Bps',
        stacked: true,
        queries: { '{{instance}}': CHOSEN.rate('kiwano_proxy_sent_bytes_total', 'instance') },
      },
      {
        title: 'Queued',
        description: "Bytes that wait for clients and for shards, beyond the kernel's buffers.",
        unit: 'bytes',
        queries: { '{{instance}} to {{link}}': CHOSEN.series('kiwano_proxy_queued_bytes') },
      },
    ],
    Trouble: [
      closes(CHOSEN),
      refusals(CHOSEN),
      {
        title: 'Refused WebSockets a second',
        description: 'Turned away before they opened.',
        stacked: true,
        queries: { '{{cause}}': CHOSEN.rate('kiwano_proxy_refused_upgrades_total', 'cause') },
      },
      resets(CHOSEN),
    ],
    Rules: [
      {
        title: 'Time of a hook, p99',
        description: 'From its start to its result, with what it awaits. Empty in a world without rules.',
        unit: 's',
        queries: { '{{hook}}': CHOSEN.quantile(0.99, 'kiwano_rules_hook_seconds', 'hook') },
      },
      {
        title: 'Refusals of a hook per second',
        description: 'The hook returned false, or threw a Refusal.',
        stacked: true,
        queries: { '{{hook}}': CHOSEN.rate('kiwano_rules_refusals_total', 'hook') },
      },
      {
        title: 'Failures of a hook per second',
        description: "The hook threw another error, or took too long. The proxy's log has the error.",
        stacked: true,
        queries: { '{{hook}}': CHOSEN.rate('kiwano_rules_failures_total', 'hook') },
      },
    ],
    Processes: CHOSEN.processPanels('proxy'),
  },
});
