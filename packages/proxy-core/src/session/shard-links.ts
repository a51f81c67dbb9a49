import { ByteWriter } from '@kiwano/protocol';
import { ExpiringMap } from '@kiwano/registry/pure';
import type { Drop, InputBatch, Insert, ShardStatus } from '@kiwano/rpc/messages';
import type { ProxyTime } from './settings.ts';

/** A shard as a proxy sees it, for the life of one link. */
export class ShardLink {
  readonly id: string;
  linked = true;
  status: ShardStatus | undefined;
  /** By shard, the last fence that this one has reported. */
  readonly fences = new Map<string, number>();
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

/** The shards that a proxy has a link to, by id. */
export class ShardLinks extends Map<string, ShardLink> {
  readonly #time: ProxyTime;
  readonly #lost: ExpiringMap<true>;

  constructor(time: ProxyTime) {
    super();
    this.#time = time;
    this.#lost = new ExpiringMap({ nowMs: () => time.nowMs });
  }

  up(id: string): void {
    this.set(id, new ShardLink(id));
    this.#lost.delete(id);
  }

  down(id: string): ShardLink {
    const link = this.get(id) as ShardLink;
    link.linked = false;
    this.delete(id);
    for (const { fences } of this.values()) fences.delete(id);
    this.#lost.set(id, true, this.#time.patienceMs);
    return link;
  }

  /** Another shard may not know yet, and hand an avatar to it. */
  wasJustLost(id: string): boolean {
    return this.#lost.get(id) === true;
  }
}
