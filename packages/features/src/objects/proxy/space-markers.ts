import { DEFAULT_SPACE } from '@kiwano/protocol';
import { NO_OBJECTS, prefixOf } from '../names.ts';
import type { FollowedTile, TileViewer } from './copy.ts';
import type { FollowedTiles } from './followed-tiles.ts';

/** It only keeps a marker followed. */
const KEEPER: TileViewer = { consider(): void {}, lookAgain(): void {}, isInRange: () => false };

const tellsOfObjects = (revision: number): boolean => revision > NO_OBJECTS;

/** Knows which spaces of a proxy's avatars have objects, so that the avatars in all others need no tiles and no views. */
export class SpaceMarkers {
  readonly #tiles: FollowedTiles;
  readonly #bySpace = new Map<string, { marker: FollowedTile; asked: boolean }>();

  constructor(tiles: FollowedTiles) {
    this.#tiles = tiles;
  }

  /** False until a shard has answered. `default` has no marker, and counts as having objects whenever the world has. */
  hasObjects(space: string): boolean {
    if (space === DEFAULT_SPACE) return true;
    let entry = this.#bySpace.get(space);
    if (!entry) {
      entry = { marker: this.#tiles.follow(prefixOf(space), KEEPER), asked: true };
      this.#bySpace.set(space, entry);
    }
    entry.asked = true;
    return entry.marker.revisions.some(tellsOfObjects);
  }

  /** Lets go of the spaces that nobody has asked about since the last call. */
  sweep(nowMs: number): void {
    for (const [space, entry] of this.#bySpace) {
      if (!entry.asked) {
        this.#tiles.unfollow(entry.marker, KEEPER, nowMs);
        this.#bySpace.delete(space);
      }
      entry.asked = false;
    }
  }
}
