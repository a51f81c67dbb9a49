export { MemoryLedger } from './memory-ledger.ts';
export type { Screen } from './proxy/audience.ts';
export { ObjectRelay } from './proxy/object-relay.ts';
export { HANDOVER_DELAY_MS, Regions } from './regions.ts';
export { Coordinator } from './shard/coordinator.ts';
export * from './store.ts';
export { squaredGap, Tiling } from './tiling.ts';
