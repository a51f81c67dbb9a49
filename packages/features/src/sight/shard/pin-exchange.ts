import { type Avatar, Change, HOSTED, type ShardContext } from '@kiwano/shard-core';
import { PinnedIds } from '../messages.pb.ts';

type Parts = Pick<ShardContext, 'table' | 'peers' | 'toPeer'>;

/** Gets pinned avatars to the shards that need them. Each tells all others which ids it wants, and their hosts send them. */
export class PinExchange {
  readonly #parts: Parts;
  #wanted = new Set<string>();
  /** By id, the ids of the peers that want it. */
  readonly #wantedBy = new Map<string, Set<string>>();
  /** By a peer's id: avatars that it wants, and that are or were lately hosted here. */
  readonly #owed = new Map<string, Set<Avatar>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  peerUp(peer: string): void {
    if (this.#wanted.size > 0) this.#parts.toPeer(peer, PinnedIds, { added: [...this.#wanted], removed: [] });
  }

  peerDown(peer: string): void {
    this.#owed.delete(peer);
    for (const id of this.#wantedBy.keys()) this.#unwant(peer, id);
  }

  receive(peer: string, { added, removed }: PinnedIds): void {
    const { table } = this.#parts;
    for (const id of removed) this.#unwant(peer, id);
    for (const id of added) {
      this.#wantedBy.set(id, (this.#wantedBy.get(id) ?? new Set<string>()).add(peer));
      const avatar = table.get(id);
      if (!avatar?.hosting) continue;
      this.#owe(peer, avatar);
      table.viewsStale = true;
    }
  }

  /** Call in each tick, while the table's `changed` holds. */
  tick(): void {
    const { table, peers, toPeer } = this.#parts;
    if (table.changed.length === 0) return;
    for (const slot of this.#wantedBy.size > 0 ? table.changed : []) {
      if (!(table.changes[slot] & Change.epoch) || table.owner[slot] !== HOSTED) continue;
      for (const peer of this.#wantedBy.get(table.bySlot[slot].id) ?? []) this.#owe(peer, table.bySlot[slot]);
    }
    const before = this.#wanted;
    const wanted = new Set<string>();
    for (const { hosting } of table.withHostAttributes)
      for (const id of hosting?.attributes?.pinned ?? []) wanted.add(id);
    this.#wanted = wanted;
    const added = [...wanted].filter((id) => !before.has(id));
    const removed = [...before].filter((id) => !wanted.has(id));
    if (added.length + removed.length > 0) for (const id of peers.keys()) toPeer(id, PinnedIds, { added, removed });
  }

  slotsFor(peer: string): number[] {
    const owed = this.#owed.get(peer);
    if (!owed) return [];
    for (const avatar of owed) if (!avatar.hosting) owed.delete(avatar);
    return Array.from(owed, ({ slot }) => slot);
  }

  #owe(peer: string, avatar: Avatar): void {
    this.#owed.set(peer, (this.#owed.get(peer) ?? new Set<Avatar>()).add(avatar));
  }

  #unwant(peer: string, id: string): void {
    const { table } = this.#parts;
    const peers = this.#wantedBy.get(id);
    if (peers?.delete(peer) && peers.size === 0) this.#wantedBy.delete(id);
    const avatar = table.get(id);
    if (avatar && this.#owed.get(peer)?.delete(avatar)) table.viewsStale = true;
  }
}
