import type { Space } from '../spaces/space.ts';
import { Peer } from './peer.ts';

/** The shards that this one has a link to, by id. */
export class Peers extends Map<string, Peer> {
  add(id: string): Peer {
    const taken = new Set([...this.values()].map(({ index }) => index));
    let index = 1;
    while (taken.has(index)) index++;
    const peer = new Peer(id, index);
    this.set(id, peer);
    return peer;
  }

  hostingIn(space: Space): Peer[] {
    return [...this.values()].filter((peer) => peer.hostsIn(space));
  }

  /** Those that are staying. Each can be given the avatars that it `canHost`. */
  receivers(): Peer[] {
    return [...this.values()].filter(({ status }) => status && !status.leaving);
  }
}
