import { setTimeout as sleep } from 'node:timers/promises';
import { CloseCode } from '@kiwano/protocol';
import type { Outlet } from '@kiwano/relay';
import { admit, type Decision, type Join, overloaded } from './admission.ts';
import type { Venue } from './venue.ts';

const THROTTLED = 'more players are joining than --joins-per-second admits';

/** Checks a player's token, waits for its turn unless it resumes, and admits it. Undefined once it is not `wanted`. */
export async function logIn(
  venue: Venue,
  join: Join,
  outlet: Outlet,
  wanted: () => boolean,
): Promise<Decision | undefined> {
  const verdict = await venue.tokens.check(join.token);
  if ('refused' in verdict) return { close: CloseCode.unauthorized, reason: verdict.refused };
  if ('unavailable' in verdict) return overloaded(verdict.unavailable);
  // A client that gave up may have come back elsewhere, and must not be replaced by its own old attempt.
  if (!wanted()) return undefined;
  if (join.resume) {
    // A resume that has lapsed, or is made up, takes its turn like any newcomer.
    const decision = await admit(venue, { ...join, resumeOnly: true }, verdict.pass, outlet);
    if (!('close' in decision && decision.close === CloseCode.replaced)) return decision;
  }
  const turn = venue.joinThrottle.take(performance.now());
  if ('retryAfterMs' in turn) return { refusal: { code: 'overloaded', message: THROTTLED, ...turn, throttled: true } };
  if (turn.waitMs > 0) await sleep(turn.waitMs, undefined, { ref: false });
  return wanted() ? admit(venue, join, verdict.pass, outlet) : undefined;
}
