import { type Ref, replyRecord } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import type { Outlet } from '../delivery/outlet.ts';

/** What a welcome adds for a client that has asked for times. */
export const timesInWelcome = ({ times }: Outlet, clock: Clock): { times: true; time: number } | undefined =>
  times ? { times, time: clock.unixMs() } : undefined;

/** The answer to such a client's `ping`, from which it learns the server's clock. */
export const timeRecord = (ref: Ref, clock: Clock): Uint8Array =>
  replyRecord({ type: 'ack', ref, time: clock.unixMs() });
