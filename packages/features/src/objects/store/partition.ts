import { hashOf } from '../hash.ts';
import type { StoredObject } from '../messages.pb.ts';
import { fullIdIn } from '../names.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';

/** Stored data depends on this number, as it does on `partitionOf`. A tile is read from each, so more would cost more. */
export const CLUSTER_PARTITIONS = 8;

/**
 * An object's place plays no part, so a move never crosses partitions. Each write is then one script on one node, and
 * a failover can only take an object back to an earlier version.
 */
export function partitionOf(object: { space?: string; id: string }, partitions: number): number {
  return hashOf(fullIdIn(object)) % partitions;
}

/** Objects that a limit counts: those of one creator, those in one tile, or all of them. */
export type Counter = `creator ${string}` | `tile ${string}` | 'world';

/** How many objects some writes may add to each counter. */
export type Intent = [Counter, number][];

/** Objects with the time at which they were read. Expired ones may be among them. */
export interface Found {
  objects: StoredObject[];
  unixMs: number;
}

/** A whole store for some of the objects, with its own terms, versions and revisions. */
export interface Partition {
  exchange(request: Exchange): Promise<ExchangeReply>;
  get(id: string, space?: string): Promise<Found>;
  inTile(tile: string, limit: number): Promise<Found>;
  count(counters: Counter[]): Promise<number[]>;
  /** Replaces a holder's intent, which lasts for a term, and returns those of all other holders. */
  intend(holder: string, intent: Intent): Promise<Intent[]>;
}
