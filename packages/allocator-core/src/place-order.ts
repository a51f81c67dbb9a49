/** With what `placeKey` says of a sample of a proxy's players, in order. */
export interface Placed {
  places?: string[];
  connections: number;
}

/** Sorts after every character of a key. */
const PAST_KEYS = '~';

/**
 * A stretch is evened out with those of so many players on each side, and of two proxies at least. With all, chance
 * anywhere in the world would shift every stretch, and the more so the larger the fleet.
 */
const EVENED_PLAYERS = 2000;
const EVENED_PROXIES = 2;

const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
const middleOf = ({ places = [] }: Placed): string => places[places.length >> 1];

function countBelow<Value>(sorted: Value[], bound: Value): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The mean of each place on a line and of `reach` on either side. The line is mirrored at its ends. */
function evenedOut(places: number[], length: number, reach: number): number[] {
  const count = places.length;
  const at = (index: number): number =>
    index < 0 ? -places[-1 - index] : index < count ? places[index] : 2 * length - places[2 * count - 1 - index];
  return places.map((_, index) => {
    let sum = 0;
    for (let other = index - reach; other <= index + reach; other++) sum += at(other);
    return sum / (2 * reach + 1);
  });
}

/**
 * Lines all players up by their place, and gives each proxy a stretch of that line. The proxies keep their order along
 * it, so that each goes on getting the players around those whom it has.
 */
export class PlaceOrder<Proxy extends Placed> {
  readonly proxies: Proxy[];
  readonly #keys: string[];
  /** The number of players ahead of each key, and then of all. */
  readonly #ahead = [0];
  /** Likewise of the end of each stretch but the last. */
  readonly #ends: number[];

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

    const [count, total] = [this.proxies.length, this.#ahead[samples.length]];
    const reach = Math.min(count, Math.max(EVENED_PROXIES, Math.ceil((EVENED_PLAYERS * count) / total)));
    const middles = evenedOut(
      this.proxies.map(
        (proxy) => (this.#playersAhead(middleOf(proxy)) + this.#playersAhead(middleOf(proxy) + PAST_KEYS)) / 2,
      ),
      total,
      reach,
    );
    this.#ends = middles.slice(1).map((middle, index) => (middles[index] + middle) / 2);
  }

  /** The first and the last index of the proxies for a key. A crowded spot, or a whole space, may have many. */
  stretchOf(key: string): number[] {
    return [key, key + PAST_KEYS].map((bound) => countBelow(this.#ends, this.#playersAhead(bound)));
  }

  #playersAhead(key: string): number {
    return this.#ahead[countBelow(this.#keys, key)];
  }
}
