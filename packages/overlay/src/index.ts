export type { OverlaySettings } from './settings.ts';
export { Shard, type ShardSummary } from './shard.ts';
export type { Pace, ShardOutput, TickPhase } from './shard-state.ts';
