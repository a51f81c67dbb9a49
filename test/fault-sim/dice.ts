import { seededRandom } from '@kiwano/loadgen/models';

export class Dice {
  readonly next: () => number;

  constructor(seed: number) {
    this.next = seededRandom(seed);
  }

  between(low: number, high: number) {
    return low + this.next() * (high - low);
  }

  /** Both ends included. */
  integer(low: number, high: number) {
    return Math.floor(this.between(low, high + 1));
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  pick<Item>(items: Item[]): Item | undefined {
    return items[this.integer(0, items.length - 1)];
  }
}
