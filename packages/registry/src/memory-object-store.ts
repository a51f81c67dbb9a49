import type { Geometry } from '@kiwano/geometry';
import { type Exchange, type ExchangeReply, MemoryLedger } from '@kiwano/objects';
import type { StoredObject } from '@kiwano/rpc/messages';
import { livesAt, type ObjectStore, type TileListing, tileListing } from './object-store.ts';

/** Objects that last as long as the process. */
export class MemoryObjectStore implements ObjectStore {
  readonly #ledger: MemoryLedger;

  constructor(geometry?: Geometry) {
    this.#ledger = new MemoryLedger(geometry);
  }

  async exchange(request: Exchange): Promise<ExchangeReply> {
    return this.#ledger.exchange(request, Date.now());
  }

  async get(id: string): Promise<StoredObject | undefined> {
    return [this.#ledger.get(id)].find((object) => object && livesAt(object, Date.now()));
  }

  async inTile(tile: string, limit: number): Promise<TileListing> {
    return tileListing(this.#ledger.inTile(tile, limit), limit, Date.now());
  }

  async close(): Promise<void> {}
}
