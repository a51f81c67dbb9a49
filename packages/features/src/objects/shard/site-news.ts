import type { Site } from '../messages.pb.ts';
import type { Regions } from '../regions.ts';

/** A region has about six neighbors, and its tiles' heirs are among them and theirs. */
const NEAR_PEERS = 12;

/**
 * Chooses which peers hear of a shard's new site when. Those near hear at once and the others in turn, so a shard sends
 * no more in a large fleet than in a small one. A far peer's old site costs nothing unless it writes to these tiles,
 * and then the poll finds the change.
 */
export class SiteNews {
  readonly #self: string;
  readonly #regions: Regions;
  /** Longest waiting first. */
  readonly #untold = new Set<string>();

  constructor(self: string, regions: Regions) {
    this.#self = self;
    this.#regions = regions;
  }

  /** Gives those to tell now. */
  changed(old: Site | undefined, site: Site, peers: string[]): string[] {
    const onlyMoved = old?.active === site.active && old.leaving === site.leaving;
    const near = (place: Site): string[] => this.#regions.nearest(place, NEAR_PEERS, this.#self);
    const now = onlyMoved ? [...new Set([...near(old), ...near(site)])] : peers;
    for (const peer of peers) this.#untold.add(peer);
    for (const peer of now) this.#untold.delete(peer);
    return now;
  }

  /** One of the others, if any is left. */
  next(): string | undefined {
    const [peer] = this.#untold;
    this.#untold.delete(peer);
    return peer;
  }
}
