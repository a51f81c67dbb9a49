import type { Geometry } from '@kiwano/geometry';
import type { Clock } from '@kiwano/runtime/pure';
import { TERM_MS } from './exchange.ts';
import { MemoryLedger } from './memory-ledger.ts';
import type { Intent, Partition } from './partition.ts';
import { PartitionedStore } from './partitioned-store.ts';

export function memoryPartition(clock: Clock, geometry: Geometry | undefined): Partition {
  const ledger = new MemoryLedger(geometry);
  const intents = new Map<string, { intent: Intent; untilMs: number }>();
  return {
    exchange: async (request) => ledger.exchange(request, clock.unixMs()),
    get: async (id, space) => ({ objects: [ledger.get(id, space) ?? []].flat(), unixMs: clock.unixMs() }),
    inTile: async (tile, limit) => ({ objects: ledger.inTile(tile, limit), unixMs: clock.unixMs() }),
    count: async (counters) => counters.map((counter) => ledger.count(counter)),
    async intend(holder: string, intent: Intent): Promise<Intent[]> {
      for (const [other, { untilMs }] of intents)
        if (other === holder || untilMs <= clock.unixMs()) intents.delete(other);
      const others = Array.from(intents.values(), (other) => other.intent);
      if (intent.length > 0) intents.set(holder, { intent, untilMs: clock.unixMs() + TERM_MS });
      return others;
    },
  };
}

/** Objects that last as long as the process. */
export class MemoryObjectStore extends PartitionedStore {
  constructor(clock: Clock, geometry?: Geometry, partitions: number = 1) {
    super(Array.from({ length: partitions }, () => memoryPartition(clock, geometry)));
  }

  async close(): Promise<void> {}
}
