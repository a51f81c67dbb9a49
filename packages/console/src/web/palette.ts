/** Neighbors in the list differ in hue and in lightness. */
const SHARD_COLORS = [
  '#ffa63d',
  '#4fd8c4',
  '#ff6f9c',
  '#9be564',
  '#9d8cff',
  '#57b6ff',
  '#ffe066',
  '#ff7a59',
  '#e08cff',
  '#3fcf8e',
  '#b8d4ff',
  '#d9b38c',
];

/** By hop, from 1. */
const HOP_COLORS = ['#ffffff', '#c6e6ff', '#8fb8e8', '#7d9bd1', '#7484bb', '#6d70a6'];

export const INK = '#e9f1f2';
export const NIGHT = '#080f14';
export const OWN = '#ffa63d';
export const SEEN = '#9be564';
export const FEATURED = '#fff3b0';
export const THING = '#f2e94e';
export const ARBITER = '#5ee0ff';
export const STRAIN = '#ff5470';
export const FAR = '#7f8cff';
export const NEAR = '#6ff2c5';
export const PINNED = '#ff9de2';
export const LINGERING = '#5d717a';

export const hopColor = (hop: number): string => HOP_COLORS[hop - 1] ?? LINGERING;

/** A shard keeps its color while it lives, and a new one takes the first that is free. */
export class Palette {
  readonly #places = new Map<string, number>();

  keepOnly(shards: string[]): void {
    for (const shard of this.#places.keys()) if (!shards.includes(shard)) this.#places.delete(shard);
  }

  colorOf(shard: string): string {
    let place = this.#places.get(shard);
    if (place === undefined) {
      const taken = new Set(this.#places.values());
      for (place = 0; taken.has(place); ) place++;
      this.#places.set(shard, place);
    }
    return SHARD_COLORS[place % SHARD_COLORS.length];
  }
}

/** Ids begin with the time, so it is their ends that differ. */
export const shortName = (shard: string): string => shard.slice(-5);
