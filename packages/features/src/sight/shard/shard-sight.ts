import type { Avatar, AvatarTable, Peer, ShardContext, ShardFeature, ViewGroup, ViewRule } from '@kiwano/shard-core';
import { PinnedIds } from '../messages.pb.ts';
import { Filters } from './filters.ts';
import { PinRequests } from './pin-requests.ts';
import { PinSupply } from './pin-supply.ts';

type Parts = Pick<ShardContext, 'time' | 'table' | 'peers' | 'toPeer'>;

/** The last two steps of a view: pins add to it, and filters take from it. */
export class ShardSight implements ShardFeature, ViewRule {
  readonly viewRule: ViewRule = this;
  readonly #table: AvatarTable;
  readonly #filters: Filters;
  readonly #requests: PinRequests;
  readonly #supply: PinSupply;
  /** By a hosted avatar's slot, as of this tick. */
  readonly #pinned = new Map<number, string[]>();

  constructor(parts: Parts) {
    this.#table = parts.table;
    this.#filters = new Filters(parts.table);
    this.#requests = new PinRequests(parts);
    this.#supply = new PinSupply(parts);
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

  peerDown(id: string): void {
    this.#supply.peerDown(id);
  }

  fromPeer({ id }: Peer, payload: Uint8Array): void {
    this.#supply.receive(id, PinnedIds.decode(payload));
  }

  borderSlots({ id }: Peer): number[] {
    return this.#supply.slotsFor(id);
  }

  tick(): void {
    this.#supply.tick();
    this.#requests.tick();
  }
}
