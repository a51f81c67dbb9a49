import { compactHalf } from '@kiwano/geometry';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
import type { TransferReason } from './transfers.ts';
import { findShores, shareOut } from './zone-shape.ts';

function send({ table, departures }: ShardState, slots: Iterable<number>, to: Peer, reason: TransferReason): void {
  departures.send(
    Array.from(slots, (slot) => table.bySlot[slot]),
    to,
    reason,
  );
}

export function split(shard: ShardState, to: Peer): void {
  send(shard, compactHalf(shard.table, shard.table.hostedSlots()), to, 'split');
  shard.counts.splits++;
}

/** Gives every avatar away, if any shard will have them. A drain prefers an idle shard, to keep the fleet's capacity. */
export function evacuate(shard: ShardState, mode: 'drain' | 'merge'): void {
  const preferred = shard.receivers();
  // A shard that is about to exit cannot be choosy.
  const receivers =
    preferred.length > 0 || mode === 'merge'
      ? preferred
      : [...shard.peers.values()].filter(({ status }) => status && !status.leaving);
  const load = ({ status, transfersSent, transfersConfirmed }: Peer): number =>
    (status?.hosted ?? 0) + transfersSent - transfersConfirmed;
  const [lightest] = receivers.filter((peer) => mode === 'drain' || load(peer) > 0).sort((a, b) => load(a) - load(b));
  if (!lightest) return;
  if (load(lightest) === 0) send(shard, shard.table.hostedSlots(), lightest, 'drain');
  else
    for (const [heir, slots] of shareOut(shard, findShores(shard, receivers), lightest))
      send(shard, slots, heir, 'drain');
}
