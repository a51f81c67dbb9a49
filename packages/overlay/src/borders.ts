import { HOSTED } from './avatar-table.ts';
import type { ShardState } from './shard-state.ts';

/**
 * Chooses what each peer is sent: the hosted avatars within k + 1 edges of its own, and the scouts. The extra
 * edge completes the stars that the 16-edge rule reads, and is a margin for one step of movement.
 */
export function refreshBorders(shard: ShardState, changed: boolean): void {
  const { table, graph, search, settings } = shard;
  const peers = [...shard.peers.values()].filter(
    (peer) => (changed && (peer.bordering || peer.scouts.length > 0)) || peer.inBorder.waiting > 0,
  );
  if (peers.length === 0) return;

  const slotsByOwner: number[][] = [];
  for (const { index } of peers) slotsByOwner[index] = [];
  for (let slot = 0; slot < graph.size; slot++)
    if (table.owner[slot] > HOSTED) slotsByOwner[table.owner[slot]]?.push(slot);

  for (const peer of peers) {
    const reached = search.byEdges(graph, slotsByOwner[peer.index], settings.k + 1, peer.scouts);
    peer.inBorder.refresh(shard, peer, reached);
  }
}
