import type { Avatar, Peer, ShardContext } from '@kiwano/shard-core';
import { PinnedIds } from '../messages.pb.ts';

/** At 10 ticks per second, a search reaches 100 shards before the copies of a lost shard's avatars are forgotten. */
const PEERS_PER_TICK = 8;

/** A supposed host that has not confirmed an avatar by then may not have it. */
const CONFIRM_TICKS = 4;

type Parts = Pick<ShardContext, 'time' | 'table' | 'peers' | 'toPeer'>;
type Space = Avatar['space'];

function addTo<Key>(sets: Map<Key, Set<string>>, key: Key, id: string): void {
  sets.set(key, (sets.get(key) ?? new Set<string>()).add(id));
}

/**
 * Asks other shards for the avatars that are pinned here. One who is known is asked of its host alone, which also says
 * where it goes next. Any other is asked of the shards that share the viewer's space, a few of them in each tick.
 */
export class PinRequests {
  readonly #parts: Parts;
  /** The ids that each peer has been asked for. */
  readonly #asked = new Map<Peer, Set<string>>();
  #turn = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  tick(): void {
    const { table, peers } = this.#parts;
    if (table.withHostAttributes.size + this.#asked.size === 0 || peers.size === 0) return;
    const { byHost, missing } = this.#sortPins();
    for (const peer of this.#asked.keys()) if (!peer.linked) this.#asked.delete(peer);

    const searched = [...missing];
    const concerned = [...peers.values()].filter(
      (peer) => this.#asked.has(peer) || searched.some(([space]) => peer.hostsIn(space)),
    );
    for (let count = Math.min(PEERS_PER_TICK, concerned.length); count > 0; count--) {
      this.#turn = (this.#turn + 1) % concerned.length;
      const peer = concerned[this.#turn];
      const wanted = new Set(byHost.get(peer));
      for (const [space, ids] of searched) if (peer.hostsIn(space)) for (const id of ids) wanted.add(id);
      this.#ask(
        peer,
        wanted,
        [...(this.#asked.get(peer) ?? [])].filter((id) => !wanted.has(id)),
      );
    }
    for (const [peer, ids] of byHost) this.#ask(peer, ids, []);
  }

  #sortPins(): { byHost: Map<Peer, Set<string>>; missing: Map<Space, Set<string>> } {
    const { time, table, peers } = this.#parts;
    const doubtedUntilMs = time.nowMs + time.patienceMs - CONFIRM_TICKS * time.tickMs;
    const [byHost, missing] = [new Map<Peer, Set<string>>(), new Map<Space, Set<string>>()];
    for (const { hosting, space } of table.withHostAttributes) {
      for (const id of hosting?.attributes?.pinned ?? []) {
        const pinned = table.get(id);
        if (pinned?.space === space && pinned.hosting) continue;
        const host = pinned?.space === space ? peers.get(pinned.host) : undefined;
        if (host) addTo(byHost, host, id);
        const isSure = pinned && host && (!table.unconfirmed.has(pinned) || pinned.keepUntilMs > doubtedUntilMs);
        if (!isSure) addTo(missing, space, id);
      }
    }
    return { byHost, missing };
  }

  #ask(peer: Peer, wanted: Set<string>, removed: string[]): void {
    const asked = this.#asked.get(peer) ?? new Set<string>();
    const added = [...wanted].filter((id) => !asked.has(id));
    if (added.length + removed.length === 0) return;
    for (const id of added) asked.add(id);
    for (const id of removed) asked.delete(id);
    if (asked.size > 0) this.#asked.set(peer, asked);
    else this.#asked.delete(peer);
    this.#parts.toPeer(peer.id, PinnedIds, { added, removed });
  }
}
