import { atLeast } from '@kiwano/geometry';
import { HOSTED } from './avatar-table.ts';
import type { ShardState } from './shard-state.ts';

/**
 * Chooses what each peer is sent: the hosted avatars within k + 1 edges of its own, the scouts, and the performers. The extra
 * edge completes the stars that the 16-edge rule reads, and is a margin for one step of movement.
 */
export function refreshBorders(shard: ShardState, changed: boolean): void {
  const { table, graph, search, stage, settings } = shard;
  const performers = stage.occupied ? stage.hostedSlots() : [];
  const peers = [...shard.peers.values()].filter(
    (peer) =>
      (peer.bordering ? changed : performers.length > 0 || (changed && peer.scouts.length > 0)) ||
      peer.inBorder.waiting > 0,
  );
  if (peers.length === 0) return;

  const slotsOf = groupByOwner(table.owner, graph.size, Math.max(...peers.map(({ index }) => index)));
  for (const peer of peers) {
    const reached = search.byEdges(graph, slotsOf(peer.index), settings.k + 1, peer.scouts.concat(performers));
    peer.inBorder.refresh(shard, peer, reached);
  }
}

let grouped: Int32Array = new Int32Array(0);

/** A counting sort of the slots of peers up to `lastIndex`. It holds until the next call. */
function groupByOwner(owner: Int16Array, size: number, lastIndex: number): (index: number) => Int32Array {
  grouped = atLeast(grouped, size);
  const slots = grouped;
  // Hosted slots and nobody's share the first group, and further peers' the last, which spares the loops a branch.
  const groupOf = (slot: number): number => Math.min(Math.max(owner[slot], HOSTED), lastIndex + 1);
  const ends = new Int32Array(lastIndex + 3);
  for (let slot = 0; slot < size; slot++) ends[groupOf(slot) + 1]++;
  for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
  for (let slot = 0; slot < size; slot++) slots[ends[groupOf(slot)]++] = slot;
  return (index: number) => slots.subarray(ends[index - 1], ends[index]);
}
