import type { Connection } from './connection.ts';

/** Requests count from 1, so the answer to a ping is known by this. */
export const PING_REF = 0;

/** Checks in one of the server's ping intervals. A silent link is given up well before the server would notice it. */
const CHECKS_AN_INTERVAL = 10;

/** The ping comes at a random check up to this one, or a crowd that has stopped together would ping together for ever. */
const LAST_PING_CHECK = 3;
const GIVE_UP_AT_CHECK = 5;

/**
 * Notices a link that has gone silent, by asking for an answer when nothing comes. It counts checks rather than
 * time, so a tab whose timers were frozen wakes with a ping, and not with a verdict. Returns what stops it.
 */
export function watchPulse(connection: Connection, pingIntervalMs: number): () => void {
  let bytes = connection.bytesReceived;
  let silentChecks = 0;
  let pingCheck = 1;
  const timer = setInterval(() => {
    silentChecks = connection.bytesReceived === bytes ? silentChecks + 1 : 0;
    bytes = connection.bytesReceived;
    if (silentChecks === GIVE_UP_AT_CHECK) connection.abandon('the server fell silent');
    if (silentChecks === 1) pingCheck = 1 + Math.floor(Math.random() * LAST_PING_CHECK);
    if (silentChecks === pingCheck) connection.send({ type: 'ping', ref: PING_REF });
  }, pingIntervalMs / CHECKS_AN_INTERVAL);
  return () => clearInterval(timer);
}
