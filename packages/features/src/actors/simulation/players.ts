import type { Player } from './behavior.ts';

const NOBODY: readonly Player[] = Object.freeze([]);

/** Finds the players around a point with one lookup, since each is listed in the squares around its own too. */
export class Players {
  readonly #bySquare = new Map<number, Player[]>();
  readonly #side: number;

  /** No question may reach farther than `side`. */
  constructor(players: readonly Player[], side: number) {
    this.#side = side;
    for (const player of players)
      for (const dx of [-side, 0, side])
        for (const dy of [-side, 0, side]) {
          const key = this.#keyOf(player.x + dx, player.y + dy);
          const listed = this.#bySquare.get(key) ?? [];
          this.#bySquare.set(key, listed);
          listed.push(Object.freeze(player));
        }
  }

  get any(): boolean {
    return this.#bySquare.size > 0;
  }

  within(x: number, y: number, radius: number): readonly Player[] {
    const listed = this.any ? this.#bySquare.get(this.#keyOf(x, y)) : undefined;
    return listed?.filter((player) => (player.x - x) ** 2 + (player.y - y) ** 2 <= radius * radius) ?? NOBODY;
  }

  #keyOf(x: number, y: number): number {
    return Math.floor(x / this.#side) * 2 ** 26 + Math.floor(y / this.#side);
  }
}
