import { createHash } from 'node:crypto';
import type { ObjectWrite, StoredObject } from '../messages.pb.ts';
import { prefixOf } from '../names.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';

/** The stored objects are of a newer format or another geometry. Trying again does not help. */
export class ObjectStoreMismatchError extends Error {
  override name = 'ObjectStoreMismatchError';
}

export interface TileListing {
  objects: StoredObject[];
  /** The tile may hold more. Expired objects count towards the limit, so `objects` does not tell. */
  truncated: boolean;
}

/** Where a world's objects last. Calls fail fast, with `RegistryUnavailableError` or `ObjectStoreMismatchError`. */
export interface ObjectStore {
  /** How many parts it has. An exchange is with one of them, and `partitionOf` says which takes a write. */
  readonly partitions: number;
  exchange(request: Exchange): Promise<ExchangeReply>;
  get(id: string, space?: string): Promise<StoredObject | undefined>;
  /** With only a prefix, it lists the whole space. */
  inTile(tile: string, limit: number): Promise<TileListing>;
  close(): Promise<void>;
}

/** From a caller's own key. One that is used again for another write, or by another writer, does not pass for this one. */
export function keyOfWrite(given: string, { id, space, version, content, writer }: Omit<ObjectWrite, 'key'>): string {
  const facts = [given, writer?.id, id, version, content?.x, content?.y, content?.readOnly, content?.ttlMs];
  const digest = createHash('sha256')
    .update(prefixOf(space) + JSON.stringify(facts))
    .update(content?.state ?? 'as it was');
  return digest.digest('base64url').slice(0, 24);
}
