import { hashOfName } from '@kiwano/geometry';
import type { ShardStatus } from '@kiwano/rpc/messages';
import type { Peer } from '../border/peer.ts';
import type { Peers } from '../border/peers.ts';

const MAX_PARTNERS = 6;

/** Where a space lies among the hashes, from 0 to just under 1. */
export const placeOf = (name: string): number => hashOfName(name) / 2 ** 32;

/**
 * Deals the hashes of spaces' names to the active shards in order of id, in ranges of equal width, as proxies do.
 * The shard whose range has a space's hash is the space's keeper.
 */
export class HashRanges {
  readonly #id: string;
  readonly #peers: Peers;
  readonly #active = new Set<string>();
  #inOrder: string[] = [];

  constructor(id: string, peers: Peers) {
    this.#id = id;
    this.#peers = peers;
  }

  /** Takes a shard's status, this one's too, or none for a shard that is lost. Returns whether the ranges changed. */
  update(id: string, status: ShardStatus | undefined): boolean {
    const active = !!status && status.hosted > 0 && !status.leaving;
    if (active === this.#active.has(id)) return false;
    if (!this.#active.delete(id)) this.#active.add(id);
    this.#inOrder = [...this.#active].sort();
    return true;
  }

  /** Undefined if that is this shard, or if no shard is active. */
  keeperOf(space: string): Peer | undefined {
    return this.#peers.get(this.#inOrder[this.#indexOf(space)]);
  }

  /** Those of `spaces` that lie beyond this shard's range and the two beside it. */
  strays<Space extends { name: string }>(spaces: Iterable<Space>): Space[] {
    const own = this.#inOrder.indexOf(this.#id);
    if (own < 0 || this.#inOrder.length <= 2) return [];
    return [...spaces].filter(({ name }) => Math.abs(this.#indexOf(name) - own) > 1);
  }

  /** The middle of the range that a shard has, or will have once it is active. */
  middleOf(id: string): number {
    const ids = this.#including(id);
    return (ids.indexOf(id) + 0.5) / ids.length;
  }

  /**
   * The few shards with which this one levels its load, in order of id. Each has this one as a partner too. Two have
   * the adjacent ranges, and the others are farther off, so that a load crosses the fleet in a few steps.
   */
  partners(): Peer[] {
    const ids = this.#including(this.#id);
    const own = ids.indexOf(this.#id);
    const stride = Math.round(Math.cbrt(ids.length));
    const isPartner = (_: string, index: number): boolean => {
      const gap = Math.min(Math.abs(index - own), ids.length - Math.abs(index - own));
      return ids.length <= MAX_PARTNERS + 1 || gap === 1 || gap === stride || gap === stride ** 2;
    };
    return ids.filter(isPartner).flatMap((id) => this.#peers.get(id) ?? []);
  }

  #indexOf(space: string): number {
    return Math.floor(placeOf(space) * this.#inOrder.length);
  }

  #including(id: string): string[] {
    return this.#active.has(id) ? this.#inOrder : [...this.#inOrder, id].sort();
  }
}
