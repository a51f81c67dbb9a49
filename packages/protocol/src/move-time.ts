/** The time of a move is known to this many milliseconds. */
export const TIME_STEP_MS = 4;

/** A client's binary move has its time in one byte, as a remainder of this. */
export const TIME_CYCLE_MS: number = 256 * TIME_STEP_MS;

/** In the byte that ends a `move` entry for a client that asked for times. The rest of it is the age in time steps. */
export const JUMP_BIT = 128;

const MAX_AGE = JUMP_BIT - 1;

export const toTimeSteps = (unixMs: number): number => Math.floor(unixMs / TIME_STEP_MS);

export const timeByte = (age: number, jump: boolean): number =>
  Math.max(0, Math.min(age, MAX_AGE)) | (jump ? JUMP_BIT : 0);

/** When the owner was at the position that an update of this time gives with this byte. */
export const timeOfByte = (byte: number, updateMs: number): number =>
  (toTimeSteps(updateMs) - (byte & MAX_AGE)) * TIME_STEP_MS;

/** A longer time between two moves means that the avatar stood still, and then took one ordinary step. */
export const LONGEST_STRIDE_MS = 600;
