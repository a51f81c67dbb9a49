import type { ShardStatus } from '@kiwano/rpc/messages';
import type { Balancer } from '../balance/balancer.ts';
import type { SpaceBalancer } from '../balance/space-balancer.ts';
import type { Discovery } from '../discovery/discovery.ts';
import type { Relay } from '../hosting/relay.ts';
import type { ShardOutput } from '../output.ts';
import type { AvatarTable } from '../table/avatar-table.ts';
import type { Departures } from '../transfer/departures.ts';
import type { Borders } from './borders.ts';
import type { OutBorder } from './out-border.ts';
import type { Peers } from './peers.ts';

interface Parts {
  table: AvatarTable;
  peers: Peers;
  relay: Relay;
  outBorder: OutBorder;
  borders: Borders;
  departures: Departures;
  discovery: Discovery;
  balancer: Balancer;
  spaceBalancer: SpaceBalancer;
  output: ShardOutput;
}

/** Decides when peers are told of this shard, and sends what waits for them. */
export class Announcer {
  readonly #parts: Parts;
  /** What every peer was last told, beyond the load. */
  #announced = { active: false, leaving: false };

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Bordering shards get the status after each round of balancing. All get it with outlines, and when it changes in kind. */
  endTick(status: ShardStatus): void {
    const { peers, departures, table, discovery, balancer, spaceBalancer } = this.#parts;
    const active = status.hosted > 0;
    const changed = active !== this.#announced.active || status.leaving !== this.#announced.leaving;
    this.#announced = { active, leaving: status.leaving };

    let awaited = false;
    for (const peer of peers.values()) {
      const offered = discovery.offer(peer);
      const news = spaceBalancer.hasNews(peer) || (peer.bordering && balancer.hasNews(peer));
      if (offered || changed || news) peer.tell(status);
      awaited ||= peer.isAwaited;
    }
    // Peers have no use for new border avatars before their next tick, so those can go with the next positions.
    if (changed || awaited || departures.pending || table.anyUnsent || table.spaces.hostingChanged.size > 0)
      this.flush();
  }

  /** A transfer and the border around it share a packet. With `dueMs`, these are the last positions for that tick. */
  flush(dueMs?: number): void {
    const { table, peers, outBorder, borders, departures, discovery, relay, output } = this.#parts;
    relay.announce();
    discovery.announceSpaces();
    outBorder.answerEarlyWants();
    departures.seal();
    for (const peer of peers.values()) {
      borders.flush(peer);
      if (dueMs !== undefined) peer.markPublished(dueMs);
      const packet = peer.takePacket();
      if (packet) output.toPeer(peer.id, { body: { $case: 'packet', value: packet } });
    }
    table.markSent();
  }
}
