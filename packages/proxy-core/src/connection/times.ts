import { type Ref, replyRecord } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import type { Outlet } from '../delivery/outlet.ts';

/** What a welcome adds for a client that has asked for times or differences. */
export const askedInWelcome = (
  { times, differences }: Outlet,
  clock: Clock,
): { times?: true; time?: number; differences?: true } => ({
  ...(times && { times, time: clock.unixMs() }),
  ...(differences && { differences }),
});

/** The answer to the `ping` of a client with times, from which it learns the server's clock. */
export const timeRecord = (ref: Ref, clock: Clock): Uint8Array =>
  replyRecord({ type: 'ack', ref, time: clock.unixMs() });
