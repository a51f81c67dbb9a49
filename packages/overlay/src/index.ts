export { emptyPacket } from './peer.ts';
export { type Order, Planner } from './planner.ts';
export { routeInserts } from './route-inserts.ts';
export type { OverlaySettings } from './settings.ts';
export { Shard, type ShardSummary } from './shard.ts';
export type { ShardListing } from './shard-listing.ts';
export type { Pace, ShardOutput, TickPhase } from './shard-state.ts';
