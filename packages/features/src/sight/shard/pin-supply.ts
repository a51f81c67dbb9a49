import { type Avatar, Change, HOSTED, type ShardContext } from '@kiwano/shard-core';
import type { PinnedIds } from '../messages.pb.ts';

type Parts = Pick<ShardContext, 'table'>;

/** Sends each peer the hosted avatars that it has asked for, also those that arrive here later. */
export class PinSupply {
  readonly #parts: Parts;
  /** By id, the ids of the peers that want it. */
  readonly #wantedBy = new Map<string, Set<string>>();
  /** By a peer's id: avatars that it wants, and that are or were lately hosted here. */
  readonly #owed = new Map<string, Set<Avatar>>();

  constructor(parts: Parts) {
    this.#parts = parts;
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
    const { table } = this.#parts;
    for (const slot of this.#wantedBy.size > 0 ? table.changed : []) {
      if (!(table.changes[slot] & Change.epoch) || table.owner[slot] !== HOSTED) continue;
      for (const peer of this.#wantedBy.get(table.bySlot[slot].id) ?? []) this.#owe(peer, table.bySlot[slot]);
    }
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
