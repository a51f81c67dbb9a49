import { atLeast } from '@kiwano/geometry';
import { invariant } from '@kiwano/runtime/pure';
import { HOSTED } from '../table/avatar-table.ts';
import type { InBorderParts } from './in-border.ts';
import type { Peer } from './peer.ts';
import type { Peers } from './peers.ts';

type Parts = InBorderParts & { peers: Peers; hooks: { borderSlots(peer: Peer): number[] } };

/** Chooses what each peer is sent of the hosted avatars, and writes it to the peer's outbox. */
export class Borders {
  readonly #parts: Parts;
  #grouped: Int32Array = new Int32Array(0);

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /**
   * A peer gets the hosted avatars within k + 1 edges of its own, the scouts, those that are near to
   * its own, the unlinked, and whom features name. The extra edge
   * completes the stars that the 16-edge rule reads, and is a margin for one step of movement.
   */
  refresh(changed: boolean): void {
    const { time, table, graph, search, peers, hooks } = this.#parts;
    invariant(time.phase === 'borders', 'borders are chosen from the graph of this tick');
    const unlinked = table.hostedUnlinkedSlots();
    const due: { peer: Peer; extras: number[] }[] = [];
    for (const peer of peers.values()) {
      const anyway = peer.inBorder.waiting > 0 || (!peer.bordering && unlinked.length > 0);
      if (!changed && !anyway) continue;
      const extras = hooks.borderSlots(peer);
      for (const slots of peer.scouts.values()) for (const slot of slots) extras.push(slot);
      for (const slot of peer.nearSlots) extras.push(slot);
      for (const slot of unlinked) extras.push(slot);
      if (anyway || peer.bordering || extras.length > 0) due.push({ peer, extras });
    }
    if (due.length === 0) return;
    const slotsOf = this.#groupByOwner(Math.max(...due.map(({ peer }) => peer.index)));
    const edges = Math.max(...table.spaces.ks) + 1;
    for (const { peer, extras } of due)
      peer.inBorder.refresh(this.#parts, search.byEdges(graph, slotsOf(peer.index), edges, extras));
  }

  flush(peer: Peer): void {
    peer.inBorder.flush(this.#parts);
  }

  /** A counting sort of the slots of peers up to `lastIndex`. It holds until the next call. */
  #groupByOwner(lastIndex: number): (index: number) => Int32Array {
    const [{ owner }, { size }] = [this.#parts.table, this.#parts.graph];
    this.#grouped = atLeast(this.#grouped, size);
    const slots = this.#grouped;
    // Slots that lie together mostly have one owner, so the branches are foreseen.
    const ends = new Int32Array(lastIndex + 2);
    for (let slot = 0; slot < size; slot++)
      if (owner[slot] > HOSTED && owner[slot] <= lastIndex) ends[owner[slot] + 1]++;
    for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
    for (let slot = 0; slot < size; slot++)
      if (owner[slot] > HOSTED && owner[slot] <= lastIndex) slots[ends[owner[slot]]++] = slot;
    return (index: number) => slots.subarray(ends[index - 1], ends[index]);
  }
}
