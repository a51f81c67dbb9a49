// The simulator's states are counts. On the wire each is long enough to be sent as a difference, and shows a wrong base.
import { isDeepStrictEqual } from 'node:util';

const longState = (count: number) => ({ count, name: 'Åsa the Bold', half: count >> 1, odd: '€'.repeat(count % 3) });

/** A state that the rules refuse is negative, and stays as it is. */
export function lengthen(message) {
  const isCount = (message.type === 'join' || message.type === 'state') && message.state >= 0;
  return isCount ? { ...message, state: longState(message.state) } : message;
}

/** Turns a message's states back into counts, and returns the first that nobody can have sent. */
export function shorten({ enter = [], state = [], neighbors = [] }) {
  for (const entry of [...enter, ...state, ...neighbors]) {
    if (typeof entry.state !== 'object' || entry.state === null) continue;
    if (!isDeepStrictEqual(entry.state, longState(entry.state.count))) return entry.state;
    entry.state = entry.state.count;
  }
  return undefined;
}
