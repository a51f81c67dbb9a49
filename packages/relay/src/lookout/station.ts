import type { LookoutRequest, Subscription, Tile, ZoneCover } from '@kiwano/rpc/messages';

/** A shard as the lookout sees it, for the life of one link. */
export class Station {
  readonly id: string;
  /** Unknown until the shard has answered, which it is asked to only while there are cameras. */
  zone: ZoneCover | undefined;
  /** The last census: its cells by tile, and the last tile that it takes in. */
  counts = new Map<number, number[]>();
  lastTile = 0;

  // What the next request says.
  wantsZone: boolean | undefined;
  readonly subscriptions = new Map<number, Subscription>();
  endedSubscriptions: number[] = [];
  tiles: Tile[] = [];
  endedTiles: number[] = [];

  constructor(id: string) {
    this.id = id;
  }

  takeRequest(): LookoutRequest | undefined {
    const { wantsZone: zone, subscriptions, endedSubscriptions, tiles, endedTiles } = this;
    const changes = subscriptions.size + endedSubscriptions.length + tiles.length + endedTiles.length;
    if (zone === undefined && changes === 0) return undefined;
    const request = { zone, subscriptions: [...subscriptions.values()], endedSubscriptions, tiles, endedTiles };
    this.wantsZone = undefined;
    subscriptions.clear();
    [this.endedSubscriptions, this.tiles, this.endedTiles] = [[], [], []];
    return request;
  }
}
