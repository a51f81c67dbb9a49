import type { Player } from '../player/player.ts';
import { Departure, type DepartureParts } from './departure.ts';

/** A drain does not wait for a client that has found no other proxy so often. */
const MAX_FRUITLESS = 3;

/** Asks clients to move to other proxies. */
export class Departures {
  readonly #parts: DepartureParts;
  readonly #whileDraining = new WeakMap<Player, Departure[]>();

  constructor(parts: DepartureParts) {
    this.#parts = parts;
  }

  /**
   * The client asks the allocator, and moves if that names another proxy, which takes a few seconds. Returns false if
   * it cannot. While `player.departure` is set, an attempt is under way, and this starts no other.
   */
  askToMove(player: Player, { draining = false }: { draining?: boolean } = {}): boolean {
    if (!player.relocatable || !player.session.delivery) return false;
    if (player.departure) return true;
    const fruitless = this.#whileDraining.get(player)?.filter(({ found }) => !found) ?? [];
    if (fruitless.length === MAX_FRUITLESS) return false;
    const departure = new Departure(this.#parts, player, draining);
    if (draining) this.#whileDraining.set(player, [...fruitless, departure]);
    return true;
  }
}
