import { randomInt } from 'node:crypto';

/** Nine base-36 digits hold Unix milliseconds for three thousand years. */
const TIME_DIGITS = 9;
/** These tell apart processes that start in the same millisecond. */
const RANDOM_DIGITS = 5;

let lastMs = 0;

/** Names one start of one role. Ids sort by start time, and a restarted process gets a new one. */
export function newNodeId(): string {
  lastMs = Math.max(Date.now(), lastMs + 1);
  const random = randomInt(36 ** RANDOM_DIGITS);
  return `${lastMs.toString(36).padStart(TIME_DIGITS, '0')}-${random.toString(36).padStart(RANDOM_DIGITS, '0')}`;
}
