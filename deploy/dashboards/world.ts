import { dashboard } from './panels.ts';
import { FLEET } from './queries.ts';
import { BUSY_LIMIT, closes, LATENCY, latency, refusals, resets, transfers, viewSizes } from './shared-panels.ts';

const shardCount = (status: string): string => `max(${FLEET.series('kiwano_allocator_shards', `status="${status}"`)})`;

export const world = dashboard({
  name: 'world',
  title: 'world overview',
  stats: [
    { title: 'Avatars', description: 'In the world now.', queries: { avatars: FLEET.sum('kiwano_shard_hosted') } },
    {
      title: 'Move to view, p99',
      description: 'Inside the fleet. A little over one tick is healthy.',
      unit: 's',
      queries: { p99: FLEET.quantile(0.99, LATENCY) },
    },
    {
      title: 'Busiest shard',
      description: 'The share of its tick budget in use. Past 80% it skips ticks.',
      unit: 'percentunit',
      limit: BUSY_LIMIT,
      queries: { busy: `max(${FLEET.series('kiwano_shard_busy_ratio')})` },
    },
    { title: 'Active shards', description: 'Those that host avatars.', queries: { active: shardCount('active') } },
    {
      title: 'Idle shards',
      description: 'Without one, no shard can split.',
      limit: { above: 1 },
      queries: { idle: shardCount('idle') },
    },
    {
      title: 'Proxies with room',
      description: 'Without one, nobody can connect.',
      limit: { above: 1 },
      queries: { proxies: `max(${FLEET.series('kiwano_allocator_proxies')})` },
    },
  ],
  rows: {
    'What players get': [
      {
        title: 'Avatars by shard',
        description: 'The bands should be about equally wide.',
        stacked: true,
        queries: { '{{instance}}': FLEET.series('kiwano_shard_hosted') },
      },
      latency(FLEET),
      viewSizes(FLEET),
    ],
    'The fleet': [
      {
        title: 'Shards',
        description: 'By status.',
        stacked: true,
        queries: { '{{status}}': `max by (status) (${FLEET.series('kiwano_allocator_shards')})` },
      },
      {
        title: 'Splits a minute',
        description: 'Zones that were cut in two.',
        queries: { splits: `60 * ${FLEET.rate('kiwano_shard_splits_total')}` },
      },
      transfers(FLEET),
      {
        title: 'Event-loop delay, p99',
        description: 'The worst process of each role. An idle one shows 10 ms.',
        unit: 's',
        queries: { '{{role}}': `max by (role) (${FLEET.series('nodejs_eventloop_lag_p99_seconds')})` },
      },
    ],
    Spaces: [
      {
        title: 'Spaces',
        description: 'A whole space lives on one shard. A shared space is counted by each shard that has a part.',
        stacked: true,
        queries: { '{{kind}}': FLEET.sum('kiwano_shard_spaces', 'kind') },
      },
      {
        title: 'Largest space',
        description: 'The most avatars that each shard hosts in one space.',
        queries: { '{{instance}}': FLEET.series('kiwano_shard_largest_space') },
      },
      {
        title: 'Spaces by proxy',
        description: "The spaces that each proxy's avatars are in.",
        queries: { '{{instance}}': FLEET.series('kiwano_proxy_spaces') },
      },
      {
        title: 'Travels a second',
        description: 'Changes of space.',
        queries: { travels: FLEET.rate('kiwano_proxy_travels_total') },
      },
    ],
    Objects: [
      {
        title: 'Writes a second',
        description: 'By outcome. "unavailable" means that Redis or a shard did not answer.',
        stacked: true,
        queries: { '{{outcome}}': FLEET.rate('kiwano_proxy_object_writes_total', 'outcome') },
      },
      {
        title: 'Objects held',
        description: 'Those near avatars, each on two shards. A tile takes 20,000.',
        queries: {
          'on all shards': FLEET.sum('kiwano_shard_objects'),
          'in the fullest tile': `max(${FLEET.series('kiwano_shard_fullest_tile_objects')})`,
        },
      },
    ],
    Arbiters: [
      {
        title: 'Requests for an arbiter a second',
        description: 'By outcome. Empty unless the world runs arbiters.',
        stacked: true,
        queries: { '{{outcome}}': FLEET.rate('kiwano_arbiter_requests_total', 'outcome') },
      },
      {
        title: 'Duties and capacity',
        description: 'Of avatars and roaming servers together.',
        queries: { duties: FLEET.sum('kiwano_proxy_duties'), capacity: FLEET.sum('kiwano_proxy_duty_capacity') },
      },
      {
        title: 'Calls for help',
        description: 'Strained places, and the servers that they can draw.',
        queries: { calls: FLEET.sum('kiwano_arbiter_calls'), servers: FLEET.sum('kiwano_proxy_roaming_servers') },
      },
    ],
    Simulation: [
      {
        title: 'Steps a second',
        description: 'Under --step-hz, the workers cannot keep up. Empty unless the world runs a simulation.',
        queries: {
          steps: `max(${FLEET.rate('kiwano_simulator_steps_total', 'instance')})`,
          'workers stopped by the behavior': FLEET.sum('kiwano_simulator_failed'),
        },
      },
      {
        title: 'Cores used by each worker',
        description: 'The trees keep these close together.',
        queries: { '{{instance}}': FLEET.rate('kiwano_simulator_cpu_seconds_total', 'instance') },
      },
      {
        title: 'Leaves and avatars',
        description: 'The pieces of the map, and the actors that are near players.',
        queries: { leaves: FLEET.sum('kiwano_simulator_leaves'), avatars: FLEET.sum('kiwano_simulator_avatars') },
      },
    ],
    Trouble: [
      {
        title: 'Requests for a proxy a second',
        description: '"unavailable" means that no proxy had room.',
        stacked: true,
        queries: { '{{result}}': FLEET.rate('kiwano_allocator_allocations_total', 'result') },
      },
      refusals(FLEET),
      closes(FLEET),
      resets(FLEET),
    ],
  },
});
