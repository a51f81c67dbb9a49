import { DEFAULT_SPACE } from '@kiwano/protocol';

// Every spot and tile begins with the prefix of its space, so a tile holds the objects of one space only.

/** The digits of a spot. */
export const SPOT_DIGITS = 26;

/** The revision of a marker whose space has no objects. Any higher revision means that it has some, or has had. */
export const NO_OBJECTS = 1;

/** Empty for `default`. Any other name is quoted as JSON, so no prefix begins another, or passes for digits. */
export function prefixOf(space: string = DEFAULT_SPACE): string {
  return space === DEFAULT_SPACE ? '' : JSON.stringify(space);
}

export function prefixIn(spotOrTile: string): string {
  return spotOrTile.slice(0, spotOrTile.lastIndexOf('"') + 1);
}

/** Undefined for `default`, which the public forms leave out. */
export function spaceIn(spot: string): string | undefined {
  return spot.length > SPOT_DIGITS ? JSON.parse(prefixIn(spot)) : undefined;
}

export function tileOf(spot: string, depth: number): string {
  return spot.slice(0, spot.length - SPOT_DIGITS + depth);
}

export function depthOf(tile: string): number {
  return tile.length - prefixIn(tile).length;
}

/**
 * A **marker** is a tile whose name is only a prefix. It holds nothing, and its revision says whether its space has
 * objects. A proxy follows no other tile of a space until the marker says so.
 */
export function isMarker(tile: string): boolean {
  return tile.endsWith('"');
}

/** Names an object among those of all spaces. No prefix holds a line feed. */
export function fullId(prefix: string, id: string): string {
  return `${prefix}\n${id}`;
}

export function fullIdOf({ spot, id }: { spot: string; id: string }): string {
  return fullId(prefixIn(spot), id);
}

export function fullIdIn({ space, id }: { space?: string; id: string }): string {
  return fullId(prefixOf(space), id);
}
