import { ByteWriter } from '@kiwano/protocol';
import type { Drop, InputBatch, Insert, ProxyToShard, ShardStatus } from '@kiwano/rpc/messages';

/** A shard as a proxy sees it, from the dial until the link ends. */
export class ShardLink {
  readonly id: string;
  readonly dialedMs: number;
  /** False once it has ended. */
  linked = true;
  /** Until the shard answers the dial: what waits to be sent. The proxy gives a dial up within seconds. */
  unsent: ProxyToShard[] | undefined = [];
  /** When the proxy last had something for the shard. */
  usedMs: number;
  status: ShardStatus | undefined;
  /** Its last tick had nothing for this proxy, so no further batch is due. */
  quiet = true;
  /** By shard, the last fence that this one has reported. */
  readonly fences = new Map<string, number>();
  inserts: Insert[] = [];
  readonly inputs = new ByteWriter();
  drops: Drop[] = [];

  constructor(id: string, nowMs: number) {
    this.id = id;
    this.dialedMs = this.usedMs = nowMs;
  }

  takeBatch(): InputBatch | undefined {
    if (this.inserts.length + this.inputs.length + this.drops.length === 0) return undefined;
    const batch = { inserts: this.inserts, inputs: this.inputs.take(), drops: this.drops };
    this.inserts = [];
    this.drops = [];
    return batch;
  }
}
