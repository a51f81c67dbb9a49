// How a `Track` chooses its delay. A bundler writes constants in place only if their file imports nothing.

/** The delay covers the latest of so many moves. */
export const REMEMBERED_MOVES = 64;

/** After so many moves, the first few are forgotten: their sender had not yet measured the server's clock. */
export const SETTLING_MOVES = 12;
export const FIRST_MOVES = 3;

/** The usual time between moves is the median of so many. */
export const REMEMBERED_GAPS = 5;
export const MARGIN_MS = 10;

/** The delay changes by playing this much faster or slower, which the eye does not notice. */
export const GENTLE_RATE = 0.1;

/** Farther behind than this, as after a stall, it plays at double speed. */
export const HURRY_MS = 300;

/** An error of this size is a clock that was set, or a long stall, and is corrected at once. */
export const SKIP_MS = 1500;
