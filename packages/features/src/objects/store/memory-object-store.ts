import type { Geometry } from '@kiwano/geometry';
import type { Clock } from '@kiwano/runtime/pure';
import type { StoredObject } from '../messages.pb.ts';
import type { Exchange, ExchangeReply } from './exchange.ts';
import { MemoryLedger } from './memory-ledger.ts';
import { livesAt, type ObjectStore, type TileListing, tileListing } from './object-store.ts';

/** Objects that last as long as the process. */
export class MemoryObjectStore implements ObjectStore {
  readonly #clock: Clock;
  readonly #ledger: MemoryLedger;

  constructor(clock: Clock, geometry?: Geometry) {
    this.#clock = clock;
    this.#ledger = new MemoryLedger(geometry);
  }

  async exchange(request: Exchange): Promise<ExchangeReply> {
    return this.#ledger.exchange(request, this.#clock.unixMs());
  }

  async get(id: string, space?: string): Promise<StoredObject | undefined> {
    return [this.#ledger.get(id, space)].find((object) => object && livesAt(object, this.#clock.unixMs()));
  }

  async inTile(tile: string, limit: number): Promise<TileListing> {
    return tileListing(this.#ledger.inTile(tile, limit), limit, this.#clock.unixMs());
  }

  async close(): Promise<void> {}
}
