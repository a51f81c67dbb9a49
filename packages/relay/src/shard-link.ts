import { ByteWriter } from '@kiwano/protocol';
import type { Drop, InputBatch, Insert, ShardStatus } from '@kiwano/rpc/messages';

/** A shard as a proxy sees it, for the life of one link. */
export class ShardLink {
  readonly id: string;
  linked = true;
  status: ShardStatus | undefined;
  inserts: Insert[] = [];
  readonly inputs = new ByteWriter();
  drops: Drop[] = [];

  constructor(id: string) {
    this.id = id;
  }

  takeBatch(): InputBatch | undefined {
    if (this.inserts.length + this.inputs.length + this.drops.length === 0) return undefined;
    const batch = { inserts: this.inserts, inputs: this.inputs.take(), drops: this.drops };
    this.inserts = [];
    this.drops = [];
    return batch;
  }
}
