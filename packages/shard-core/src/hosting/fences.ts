import type { Fence, Mail } from '@kiwano/rpc/messages';
import type { Peers } from '../border/peers.ts';
import type { Avatar } from '../table/avatar.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { ShardTime } from '../time.ts';
import type { FenceReport } from './proxy-routes.ts';
import type { Relay } from './relay.ts';

interface Parts {
  id: string;
  time: ShardTime;
  table: AvatarTable;
  peers: Peers;
  relay: Relay;
}

/**
 * Keeps a message behind its sender's moves and states. Those reach a viewer through the viewer's host, and the
 * message goes straight to its proxy. So a fence follows them, and the proxy waits until that host reports it.
 */
export class Fences {
  readonly #parts: Parts;
  #waiting: { sender: Avatar; connection: number; proxy: string; mail: Mail; via: string | undefined }[] = [];
  readonly #heard = new Map<string, number>();
  /** By shard: a fence that was heard while these avatars of that shard were unconfirmed, and so perhaps out of date. */
  readonly #withheld = new Map<string, { number: number; avatars: Avatar[] }>();
  readonly #reported = new Map<string, number>();
  #last = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** `via` is the host of a receiver. */
  add(sender: Avatar, proxy: string, mail: Mail, via?: string): void {
    this.#waiting.push({
      sender,
      connection: sender.connection,
      proxy,
      via,
      mail: { ...mail, attributes: sender.attributesText },
    });
  }

  /** Hands the waiting mail to the routes. Returns whether there was any: peers must then be sent the changes so far. */
  set(): boolean {
    if (this.#waiting.length === 0) return false;
    const { id, time, table, peers, relay } = this.#parts;
    // By the clock, so that it also grows when the shard starts over.
    this.#last = Math.max(this.#last + 1, time.nowMs);
    const fence = { shard: id, number: this.#last };
    // Just after a transfer, a viewer's host may not have a border with this shard yet.
    const newHosts = new Set(Array.from(table.unconfirmed, ({ host }) => host));
    const viewing = [...peers.values()].filter((peer) => peer.bordering || newHosts.has(peer.id));
    for (const peer of viewing) peer.outbox.fence = fence.number;
    this.hear(id, fence.number);
    const fencedShards = [id, ...viewing.map((peer) => peer.id)];
    for (const { sender, connection, proxy, mail, via } of this.#waiting) {
      // As of this tick, so that no message follows the update in which a new filter hides its sender.
      // A new login may have taken the sender's place, and its filters say nothing of this message.
      const filtered = sender.connection === connection ? { ...mail, attributes: sender.attributesText } : mail;
      relay.send(proxy, { mail: sender.host === '' ? filtered : { ...filtered, fence, fencedShards } }, via);
    }
    this.#waiting = [];
    return true;
  }

  hear(shard: string, number: number): void {
    this.#heard.set(shard, number);
  }

  forget(shard: string): void {
    this.#reported.delete(shard);
  }

  /** For the batches of a tick. */
  takeHeard(): FenceReport {
    const { id, table } = this.#parts;
    const fences: Fence[] = [];
    for (const [shard, { number, avatars }] of this.#withheld) {
      if (avatars.some((avatar) => avatar.host === shard && table.unconfirmed.has(avatar))) continue;
      this.#withheld.delete(shard);
      fences.push({ shard, number });
    }
    for (const [shard, number] of this.#heard) {
      if (this.#withheld.has(shard)) continue;
      this.#heard.delete(shard);
      const avatars = shard === id ? [] : [...table.unconfirmed].filter(({ host }) => host === shard);
      if (avatars.length > 0) this.#withheld.set(shard, { number, avatars });
      else fences.push({ shard, number });
    }
    for (const { shard, number } of fences) this.#reported.set(shard, number);
    return { latest: fences, all: () => Array.from(this.#reported, ([shard, number]) => ({ shard, number })) };
  }
}
