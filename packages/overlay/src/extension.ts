import type { InputBatch, PeerPacket } from '@kiwano/rpc/messages';
import type { Peer } from './peer.ts';

/** A feature that plugs in beside the core of a shard. While nobody uses it, each of these must return at once. */
export interface Extension {
  /** After the core has applied the batch. */
  fromProxy?(proxy: string, batch: InputBatch): void;
  fromPeer?(peer: Peer, packet: PeerPacket): void;
  proxyUp?(proxy: string): void;
  proxyDown?(proxy: string): void;
  /** The table has been sorted, and each slot has a new number. */
  renumber?(newSlots: Int32Array): void;
  /** In each tick, once the views are up to date. The table's `changes` still say what happened since the last. */
  tick?(unixMs: number): void;
}
