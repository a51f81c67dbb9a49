export { MemoryLedger } from './memory-ledger.ts';
export { HANDOVER_DELAY_MS, Regions } from './regions.ts';
export * from './store.ts';
export { Tiling } from './tiling.ts';
