export { ClaimKeeper } from './claim-keeper.ts';
export { type DutyLedger, MemoryDutyLedger, RedisDutyLedger } from './duty-ledger.ts';
export { ExpiringMap } from './expiring-map.ts';
export { type Announcement, keepAnnounced, type Watch, watchMembers } from './membership.ts';
export { MemoryObjectStore } from './memory-object-store.ts';
export { MemoryRegistry } from './memory-registry.ts';
export { keyOfWrite, type ObjectStore, ObjectStoreMismatchError } from './object-store.ts';
export { QuotaKeeper } from './quota-keeper.ts';
export type { RedisAccess } from './redis-access.ts';
export { type KeptObject, MAX_MERGED_OBJECTS, RedisObjectStore } from './redis-object-store.ts';
export { REFUSAL_CAUSES, RedisRefusals } from './redis-refusals.ts';
export { RedisRegistry } from './redis-registry.ts';
export {
  type ArbiterReport,
  type Claim,
  type ClaimResult,
  type ClaimTerms,
  type DispatcherReport,
  type GrantedClaim,
  ignoreOutage,
  type Member,
  type ProxyReport,
  type Registry,
  RegistryUnavailableError,
  type ShardReport,
  type SimulatorReport,
} from './registry.ts';
