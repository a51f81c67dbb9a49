/** The cells along a side of a `Tile`. */
export const TILE_CELLS = 32;
