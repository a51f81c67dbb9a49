import type { Fence, Mail } from '@kiwano/rpc/messages';
import type { Peers } from '../border/peers.ts';
import type { Avatar } from '../table/avatar.ts';
import type { ShardTime } from '../time.ts';
import type { ProxyRoutes } from './proxy-routes.ts';

interface Parts {
  id: string;
  time: ShardTime;
  peers: Peers;
  routes: ProxyRoutes;
}

/**
 * Keeps a message behind its sender's moves and states. Those reach a viewer through the viewer's host, and the
 * message goes straight to its proxy. So a fence follows them, and the proxy waits until that host reports it.
 */
export class Fences {
  readonly #parts: Parts;
  #waiting: { sender: Avatar; proxy: string; mail: Mail }[] = [];
  readonly #heard = new Map<string, number>();
  #last = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  add(sender: Avatar, proxy: string, mail: Mail): void {
    this.#waiting.push({ sender, proxy, mail });
  }

  /** Hands the waiting mail to the routes. Returns whether there was any: peers must then be sent the changes so far. */
  set(): boolean {
    if (this.#waiting.length === 0) return false;
    const { id, time, peers, routes } = this.#parts;
    // By the clock, so that it also grows when the shard starts over.
    this.#last = Math.max(this.#last + 1, time.nowMs);
    const fence = { shard: id, number: this.#last };
    const viewing = [...peers.values()].filter(({ inBorder }) => inBorder.size > 0);
    for (const peer of viewing) peer.outbox.fence = fence.number;
    this.hear(id, fence.number);
    const fencedShards = [id, ...viewing.map((peer) => peer.id)];
    for (const { sender, proxy, mail } of this.#waiting) {
      // As of this tick, so that no message follows the update in which a new filter hides its sender.
      const filtered = { ...mail, attributes: sender.attributesText };
      routes.find(proxy)?.mail.push(sender.host === '' ? filtered : { ...filtered, fence, fencedShards });
    }
    this.#waiting = [];
    return true;
  }

  hear(shard: string, number: number): void {
    this.#heard.set(shard, number);
  }

  /** For the batches of a tick. */
  takeHeard(): Fence[] {
    const fences = Array.from(this.#heard, ([shard, number]) => ({ shard, number }));
    this.#heard.clear();
    return fences;
  }
}
