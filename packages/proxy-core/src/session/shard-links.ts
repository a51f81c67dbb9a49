import type { ProxyToShard, ShardStatus } from '@kiwano/rpc/messages';
import type { ProxyTime } from './settings.ts';
import { ShardLink } from './shard-link.ts';

/** After this long a dial may be failing in silence, so the shard gets no further avatars of this proxy. */
const SLOW_DIAL_MS = 500;
/** An unreachable shard that is not listed is forgotten after this long. Its peers have noticed its end by then. */
const UNLISTED_MEMORY_MS = 5000;

/** A shard as the registry lists it. */
export interface ListedShard {
  id: string;
  address: string;
  status: 'idle' | 'active' | 'draining';
}

/** A shard that is listed or linked, and not known to be out of reach. Only a linked one has a `status`. */
export interface UsableShard {
  id: string;
  status: ShardStatus | undefined;
  listed?: ListedShard['status'];
}

/** The network between a proxy and the shards. */
export interface Uplink {
  /** Those to dial, and to dial again whenever a link breaks. */
  dial(targets: ListedShard[]): void;
  /** Ends a link without reporting it down. */
  close(id: string): void;
  send(id: string, message: ProxyToShard): void;
  /** Asks for a newer list of the shards. */
  findShards(): void;
}

interface Parts {
  time: ProxyTime;
  uplink: Uplink;
  opened(link: ShardLink): void;
  ended(link: ShardLink): void;
}

/**
 * A proxy's links, by the shard's id. One is opened when it is first needed, and takes messages from then on.
 * `LinkKeeper` decides how long it lasts.
 */
export class ShardLinks extends Map<string, ShardLink> {
  /** Grows whenever `usable` or `unreachable` names other shards. */
  version = 0;
  readonly #parts: Parts;
  #listed = new Map<string, ListedShard>();
  /** Those whose link broke or whose dial failed, and since when. They are dialed for as long as they are listed. */
  readonly #lost = new Map<string, number>();
  readonly #slow = new Set<string>();
  #usable = { version: 0, ids: [] as string[] };

  constructor(parts: Parts) {
    super();
    this.#parts = parts;
  }

  get listedCount(): number {
    return this.#listed.size;
  }

  get unreachable(): string[] {
    return [...this.#lost.keys(), ...this.#slow];
  }

  /** In order of id. */
  usable(): UsableShard[] {
    if (this.#usable.version !== this.version) {
      const ids = [...new Set([...this.#listed.keys(), ...this.keys()])].sort();
      this.#usable = { version: this.version, ids: ids.filter((id) => !this.#lost.has(id) && !this.#slow.has(id)) };
    }
    return this.#usable.ids.map((id) => ({ id, status: this.get(id)?.status, listed: this.#listed.get(id)?.status }));
  }

  /** Another shard may not know, and hand an avatar to it. */
  isLost(id: string): boolean {
    return this.#lost.has(id);
  }

  list(shards: readonly ListedShard[]): void {
    const before = this.#listed;
    this.#listed = new Map(shards.map((shard) => [shard.id, shard]));
    if (shards.length === before.size && shards.every(({ id }) => before.has(id))) return;
    this.version++;
    for (const { fences } of this.values())
      for (const id of before.keys()) if (!this.#listed.has(id)) fences.delete(id);
    this.#dial();
  }

  /** The link to a shard, which is dialed if need be. Undefined if the shard cannot be reached. */
  open(id: string): ShardLink | undefined {
    if (!this.has(id) && !this.#lost.has(id)) {
      if (!this.#listed.has(id)) this.#parts.uplink.findShards();
      this.#add(id);
      this.#dial();
    }
    const link = this.get(id);
    if (link) link.usedMs = this.#parts.time.nowMs;
    return link;
  }

  openAll(): void {
    for (const id of this.#listed.keys()) if (!this.has(id)) this.open(id);
  }

  /** Opens the link if need be. The message is lost if that fails, which features learn by `shardDown`. */
  send(id: string, message: ProxyToShard): void {
    const link = this.open(id);
    if (link?.unsent) link.unsent.push(message);
    else if (link) this.#parts.uplink.send(id, message);
  }

  /** A dial has been answered. */
  up(id: string): void {
    if (this.#lost.delete(id) || this.#slow.delete(id) || !this.#listed.has(id)) this.version++;
    const link = this.get(id) ?? this.#add(id);
    const { unsent = [] } = link;
    link.unsent = undefined;
    for (const message of unsent) this.#parts.uplink.send(id, message);
  }

  /** The link broke, or its dial failed. */
  lose(id: string): void {
    if (this.#lost.has(id)) return;
    this.#lost.set(id, this.#parts.time.nowMs);
    this.#slow.delete(id);
    this.version++;
    this.#end(id);
  }

  /** Ends a link that both ends have found unused. */
  close(id: string): void {
    if (!this.#listed.has(id)) this.version++;
    this.#end(id);
    this.#dial();
    this.#parts.uplink.close(id);
  }

  /** Gives up on dials that take too long. */
  expire(): void {
    const { nowMs, patienceMs } = this.#parts.time;
    for (const { id, unsent, dialedMs } of this.values()) {
      if (!unsent || nowMs - dialedMs < SLOW_DIAL_MS) continue;
      if (nowMs - dialedMs >= patienceMs) this.lose(id);
      else if (!this.#slow.has(id)) {
        this.#slow.add(id);
        this.version++;
      }
    }
    for (const [id, sinceMs] of this.#lost) {
      if (this.#listed.has(id) || nowMs - sinceMs < UNLISTED_MEMORY_MS) continue;
      this.#lost.delete(id);
      this.version++;
    }
  }

  #add(id: string): ShardLink {
    const link = new ShardLink(id, this.#parts.time.nowMs);
    this.set(id, link);
    this.#parts.opened(link);
    return link;
  }

  #end(id: string): void {
    const link = this.get(id);
    if (!link) return;
    link.linked = false;
    this.delete(id);
    this.#parts.ended(link);
  }

  #dial(): void {
    this.#parts.uplink.dial([...this.keys(), ...this.#lost.keys()].flatMap((id) => this.#listed.get(id) ?? []));
  }
}
