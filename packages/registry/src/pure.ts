export { ClaimKeeper } from './claim-keeper.ts';
export { ExpiringMap } from './expiring-map.ts';
export { type Announcement, keepAnnounced, type Watch, watchMembers, watchReports } from './membership.ts';
export { MemoryRegistry } from './memory-registry.ts';
export { partOf } from './parts.ts';
export { QuotaKeeper } from './quota-keeper.ts';
export {
  byId,
  type ClaimTerms,
  type GrantedClaim,
  ignoreOutage,
  type Listing,
  MAX_BANS,
  type Member,
  type ProxyReport,
  type Registry,
  RegistryUnavailableError,
  type ShardReport,
} from './registry.ts';
export { Routine } from './routine.ts';
