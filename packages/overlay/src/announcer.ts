import type { ShardStatus } from '@kiwano/rpc/messages';
import type { Balancer } from './balancer.ts';
import type { Discovery } from './discovery.ts';
import type { ShardState } from './shard-state.ts';

/** Decides when peers are told of this shard, and sends what waits for them. */
export class Announcer {
  readonly #shard: ShardState;
  readonly #discovery: Discovery;
  readonly #balancer: Balancer;
  /** What every peer was last told, beyond the load. */
  #announced = { active: false, leaving: false };

  constructor(shard: ShardState, discovery: Discovery, balancer: Balancer) {
    this.#shard = shard;
    this.#discovery = discovery;
    this.#balancer = balancer;
  }

  /** Bordering shards get the status after each round of balancing. All get it with outlines, and when it changes in kind. */
  endTick(status: ShardStatus): void {
    const { peers, departures, table } = this.#shard;
    const active = status.hosted > 0;
    const changed = active !== this.#announced.active || status.leaving !== this.#announced.leaving;
    this.#announced = { active, leaving: status.leaving };
    let awaited = false;
    for (const peer of peers.values()) {
      const offered = this.#discovery.offer(peer);
      if (offered || changed || (peer.bordering && this.#balancer.hasNews(peer))) peer.tell(status);
      awaited ||= peer.isAwaited;
    }
    // Peers have no use for new border avatars before their next tick, so those can go with the next positions.
    if (changed || awaited || departures.pending || table.anyUnsent) this.flush();
  }

  tellReach(): void {
    const proxies = this.#shard.routes.linkedIds();
    for (const peer of this.#shard.peers.values()) peer.outbox.reach = { proxies };
  }

  /** With `dueMs`, these are the last positions for that tick. */
  flush(dueMs?: number): void {
    const shard = this.#shard;
    shard.outBorder.answerEarlyWants();
    shard.departures.seal();
    for (const peer of shard.peers.values()) {
      peer.inBorder.flush(shard, peer);
      if (dueMs !== undefined) peer.markPublished(dueMs);
      const packet = peer.takePacket();
      if (packet) shard.output.toPeer(peer.id, packet);
    }
    shard.table.markSent();
  }
}
