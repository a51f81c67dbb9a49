/** With what `placeKey` says of a sample of a proxy's players, in order. */
export interface Placed {
  places?: string[];
  connections: number;
}

/** Sorts after every character of a key. */
const PAST_KEYS = '~';

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
const middleOf = ({ places = [] }: Placed): string => places[places.length >> 1];

/**
 * Lines all players up by their place, and gives each proxy an equal stretch of that line. The proxies keep their order
 * along it, so that each goes on getting the players around those whom it has.
 */
export class PlaceOrder<Proxy extends Placed> {
  readonly proxies: Proxy[];
  readonly #keys: string[];
  /** The number of players ahead of each key, and then of all. */
  readonly #ahead = [0];

  /** The players of `all` are counted, and `takers` share them. */
  constructor(all: readonly Proxy[], takers: readonly Proxy[]) {
    const samples = all
      .flatMap(({ places = [], connections }) =>
        places.map((key) => ({ key, players: Math.max(1, connections) / places.length })),
      )
      .sort((a, b) => compare(a.key, b.key));
    this.#keys = samples.map(({ key }) => key);
    for (const [index, { players }] of samples.entries()) this.#ahead.push(this.#ahead[index] + players);
    this.proxies = takers.filter(({ places }) => places?.length).sort((a, b) => compare(middleOf(a), middleOf(b)));
  }

  /** The first and the last index of the proxies for a key. A crowded spot, or a whole space, may have many. */
  stretchOf(key: string): [first: number, last: number] {
    const { length } = this.proxies;
    const [from, to] = [key, key + PAST_KEYS].map(
      (bound) => (length * this.#playersAhead(bound)) / (this.#ahead.at(-1) as number),
    );
    const first = Math.min(length - 1, Math.floor(from));
    return [first, Math.max(first, Math.min(length, Math.ceil(to)) - 1)];
  }

  #playersAhead(key: string): number {
    let [low, high] = [0, this.#keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#keys[middle] < key) low = middle + 1;
      else high = middle;
    }
    return this.#ahead[low];
  }
}
