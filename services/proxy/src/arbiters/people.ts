import type { Relay } from '@kiwano/relay';
import type { Settings } from '@kiwano/runtime';
import type { Player } from '../roster.ts';
import type { Pass } from '../tokens.ts';
import type { Person } from './members.ts';

/** What a join claims, within what its token allows. Without a word from that, a trusted caller has no cap. */
export function grantedCapacity(
  claimed: number = 0,
  pass: Pass | undefined,
  trusted: boolean,
  settings: Settings,
): number {
  return Math.min(claimed, pass?.capacity ?? (trusted ? Infinity : settings.maxCapacity));
}

export function personOf(relay: Relay, { session, capacity, trusted }: Player): Person {
  return {
    id: session.id,
    at: session,
    capacity,
    roaming: false,
    trusted,
    generation: () => session.delivery?.generation,
    askView: (answer) => {
      session.onView = answer;
      relay.askView(session);
    },
    tell: (record) => relay.reply(session, record),
  };
}
