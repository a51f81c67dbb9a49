import type { Avatar } from './avatar.ts';
import type { Peer } from './peer.ts';
import type { ShardState } from './shard-state.ts';
import { findShores, shareOut } from './zone-shape.ts';

/** The most avatars to hand over in one tick, unless the shard is leaving. More would make the tick late on both sides. */
export function handoverLimit(hosted: number): number {
  return Math.max(100, Math.ceil(hosted / 40));
}

/** Gives half of the zone to an idle shard, from its far edge inwards, in twenty ticks at most. */
export class Split {
  readonly #to: Peer;
  #toGo: Avatar[] | undefined;
  #perTick = 0;

  constructor(to: Peer) {
    this.#to = to;
  }

  /** Returns whether there is more to do. */
  step(shard: ShardState): boolean {
    const { table, departures } = shard;
    if (!this.#to.linked || this.#to.status?.leaving) return false;
    if (!this.#toGo) {
      // Performers follow their crowd by themselves.
      const zone = table.hostedSlots().filter((slot) => !table.bySlot[slot].featured);
      this.#toGo = shard.space.compactHalf(table, zone).map((slot) => table.bySlot[slot]);
      this.#perTick = handoverLimit(table.hostedCount);
      shard.counts.splits++;
    }
    const avatars = this.#toGo.splice(0, this.#perTick).filter(({ hosting }) => hosting);
    departures.send(avatars, this.#to, 'split');
    return this.#toGo.length > 0;
  }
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
  const { table, departures } = shard;
  const shores = findShores(shard, load(lightest) === 0 ? [] : receivers);
  for (const [heir, slots] of shareOut(shard, shores, lightest))
    departures.send(
      slots.map((slot) => table.bySlot[slot]),
      heir,
      'drain',
    );
}
