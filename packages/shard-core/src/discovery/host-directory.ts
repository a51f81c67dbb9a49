import type { HostedSpaces, ShardStatus, Transfer } from '@kiwano/rpc/messages';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';
import type { Space } from '../spaces/space.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { HashRanges } from './hash-ranges.ts';

interface Parts {
  time: ShardTime;
  table: AvatarTable;
  peers: Peers;
  ranges: HashRanges;
}

/**
 * Lets the hosts of a space find each other. A host tells the space's keeper, which names the other hosts, and from then
 * on the hosts tell each other. So what a shard knows of a peer's spaces is always that peer's own word, and a change of
 * keepers parts nobody. A space that lives on its keeper alone costs no message.
 */
export class HostDirectory {
  readonly #parts: Parts;
  /** By the name of each space that is listed as hosted here, the peers that have been told so. */
  readonly #told = new Map<string, Set<Peer>>();
  /** By a space's name, the peer that last left it, oldest first. */
  readonly #left = new Map<string, { peer: Peer; atMs: number }>();
  /** By a space's name, a peer that has handed over some of it since the last `announce`. */
  readonly #givers = new Map<string, Peer>();
  /** When each space was listed, oldest first, for as long as the keeper may not have named its other hosts. */
  readonly #newSinceMs = new Map<string, number>();
  #rangesChanged = false;
  #relistedMs = -Infinity;
  #written = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Whether others may send avatars astray until the next `announce`. */
  get isUrgent(): boolean {
    return this.#rangesChanged || this.#written || this.#givers.size > 0;
  }

  /** Whether this shard has said that it hosts the space, and so knows or is about to know its other hosts. */
  isListed({ name }: Space): boolean {
    return this.#told.has(name);
  }

  /** The keeper, unless this shard knows as much of the space. */
  betterInformed(name: string): Peer | undefined {
    return this.#told.has(name) && !this.#newSinceMs.has(name) ? undefined : this.#parts.ranges.keeperOf(name);
  }

  /** The peers that may know avatars of a space, as far as this shard has been told. */
  holdersOf(name: string): Peer[] {
    const { time, peers } = this.#parts;
    // A new keeper may not have heard from the hosts yet.
    if (!this.#told.has(name) && time.nowMs - this.#relistedMs < time.patienceMs) return [...peers.values()];
    // A space may be on its way between two shards, and the first still has copies.
    const last = this.#left.get(name)?.peer;
    return [...peers.values()].filter((peer) => peer.spaces.has(name) || peer === last);
  }

  /** As `HashRanges.update`. */
  noteStatus(id: string, status: ShardStatus | undefined): void {
    if (this.#parts.ranges.update(id, status)) this.#rangesChanged = true;
  }

  /** The giver may have kept a part of the space, or be asked about it. A newcomer's giver never hosted it. */
  noteTransfer(giver: Peer, { avatars }: Transfer): void {
    const { spaces } = this.#parts.table;
    for (const { record, reset } of avatars) {
      const space = reset ? undefined : spaces.get(record?.space?.name);
      if (space && !space.isDefault && !this.isListed(space)) this.#givers.set(space.name, giver);
    }
  }

  receive(peer: Peer, { added, removed, asked, introductions }: HostedSpaces): void {
    const { time, peers } = this.#parts;
    for (const name of added) {
      peer.spaces.add(name);
      this.#tell(peer, name);
    }
    for (const name of removed) {
      peer.spaces.delete(name);
      this.#left.delete(name);
      this.#left.set(name, { peer, atMs: time.nowMs });
    }
    for (const space of asked) {
      const shards = this.#hostsOf(space).flatMap((host) => (host === peer ? [] : host.id));
      if (shards.length > 0) this.#newsFor(peer).introductions.push({ space, shards });
    }
    for (const { space, shards } of introductions) for (const id of shards) this.#tell(peers.get(id), space);
  }

  /** Writes what has changed to the outboxes, which must be sent next. Returns whether they hold any news of spaces. */
  announce(changed: Iterable<Space>): boolean {
    const { time } = this.#parts;
    for (const { name, hostedCount } of changed) {
      const told = this.#told.get(name);
      if (hostedCount > 0 && !told) {
        this.#told.set(name, new Set());
        this.#newSinceMs.set(name, time.nowMs);
        if (!this.#rangesChanged) this.#list(name);
      } else if (hostedCount === 0 && told) {
        this.#told.delete(name);
        this.#newSinceMs.delete(name);
        for (const peer of told) this.#newsFor(peer).removed.push(name);
      }
    }
    if (this.#rangesChanged) this.#relist();
    for (const [name, giver] of this.#givers) this.#tell(giver, name);
    for (const [name, { atMs }] of this.#left) {
      if (time.nowMs - atMs < time.patienceMs) break;
      this.#left.delete(name);
    }
    for (const [name, sinceMs] of this.#newSinceMs) {
      if (time.nowMs - sinceMs < time.patienceMs) break;
      this.#newSinceMs.delete(name);
    }
    const written = this.#written;
    this.#givers.clear();
    this.#rangesChanged = this.#written = false;
    return written;
  }

  /** Asks every keeper again, also one that has not changed, since a new link may lead to a host that it has named. */
  #relist(): void {
    const { time, ranges } = this.#parts;
    this.#relistedMs = time.nowMs;
    for (const [name, told] of this.#told) {
      const keeper = ranges.keeperOf(name);
      for (const peer of told) {
        if (peer.linked && (peer === keeper || peer.spaces.has(name))) continue;
        told.delete(peer);
        this.#newsFor(peer).removed.push(name);
      }
      this.#list(name);
    }
  }

  #list(name: string): void {
    const keeper = this.#parts.ranges.keeperOf(name);
    for (const peer of [keeper, ...this.#hostsOf(name)]) this.#tell(peer, name);
    if (keeper) this.#newsFor(keeper).asked.push(name);
  }

  #hostsOf(name: string): Peer[] {
    return [...this.#parts.peers.values()].filter(({ spaces }) => spaces.has(name));
  }

  #tell(peer: Peer | undefined, name: string): void {
    const told = this.#told.get(name);
    if (!peer || !told || told.has(peer)) return;
    told.add(peer);
    this.#newsFor(peer).added.push(name);
  }

  #newsFor({ outbox }: Peer): HostedSpaces {
    this.#written = true;
    outbox.spaces ??= { added: [], removed: [], asked: [], introductions: [] };
    return outbox.spaces;
  }
}
