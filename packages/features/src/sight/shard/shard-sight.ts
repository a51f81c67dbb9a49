import type { Avatar, AvatarTable, Peer, ShardContext, ShardFeature, ViewGroup, ViewRule } from '@kiwano/shard-core';
import { PinnedIds } from '../messages.pb.ts';
import { Filters } from './filters.ts';
import { PinExchange } from './pin-exchange.ts';

type Parts = Pick<ShardContext, 'table' | 'peers' | 'toPeer'>;

/** The last two steps of a view: pins add to it, and filters take from it. */
export class ShardSight implements ShardFeature, ViewRule {
  readonly viewRule: ViewRule = this;
  readonly #table: AvatarTable;
  readonly #filters: Filters;
  readonly #exchange: PinExchange;
  /** By a hosted avatar's slot, as of this tick. */
  readonly #pinned = new Map<number, string[]>();

  constructor(parts: Parts) {
    this.#table = parts.table;
    this.#filters = new Filters(parts.table);
    this.#exchange = new PinExchange(parts);
  }

  get active(): boolean {
    return this.#table.withAttributes.size + this.#table.withHostAttributes.size > 0;
  }

  begin(): void {
    const table = this.#table;
    this.#pinned.clear();
    for (const { slot, hosting } of table.withHostAttributes)
      if (hosting?.attributes?.pinned) this.#pinned.set(slot, hosting.attributes.pinned);
    if (table.withAttributes.size > 0) this.#filters.begin();
  }

  addDistant(group: ViewGroup): void {
    if (this.#pinned.size === 0) return;
    const table = this.#table;
    for (let member = 0; member < group.memberCount; member++) {
      const slot = group.members[member];
      for (const id of this.#pinned.get(slot) ?? []) {
        const other = table.get(id);
        if (other && other.slot !== slot && table.space[other.slot] === table.space[slot])
          group.add(other.slot, 1 << member);
      }
    }
  }

  filter(group: ViewGroup): void {
    if (this.#table.withAttributes.size > 0) group.remove(this.#table, this.#filters.hides);
  }

  pins(viewer: Avatar, other: Avatar): boolean {
    return viewer.hosting?.attributes?.pinned?.includes(other.id) ?? false;
  }

  peerUp(id: string): void {
    this.#exchange.peerUp(id);
  }

  peerDown(id: string): void {
    this.#exchange.peerDown(id);
  }

  fromPeer({ id }: Peer, payload: Uint8Array): void {
    this.#exchange.receive(id, PinnedIds.decode(payload));
  }

  borderSlots({ id }: Peer): number[] {
    return this.#exchange.slotsFor(id);
  }

  tick(): void {
    this.#exchange.tick();
  }
}
