import type { Exchange, ExchangeReply } from '@kiwano/objects';
import type { StoredObject } from '@kiwano/rpc/messages';

/** The stored objects are of a newer format or another geometry. Trying again does not help. */
export class ObjectStoreMismatchError extends Error {
  override name = 'ObjectStoreMismatchError';
}

/** Where a world's objects last. Calls fail fast, with `RegistryUnavailableError` or `ObjectStoreMismatchError`. */
export interface ObjectStore {
  exchange(request: Exchange): Promise<ExchangeReply>;
  get(id: string): Promise<StoredObject | undefined>;
  close(): Promise<void>;
}
