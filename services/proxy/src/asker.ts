import { type Ref, type Refusal, replyRecord, type ServerMessage } from '@kiwano/protocol';
import type { Session } from '@kiwano/relay';
import type { Venue } from './venue.ts';

type Result = Omit<Extract<ServerMessage, { type: 'ack' }>, 'type' | 'ref'>;

/** Whoever waits for an answer that comes later. */
export class Asker {
  /** The same for all its requests. */
  readonly identity: object;
  /** Absent for a gateway that asks in its own name. */
  readonly session: Session | undefined;
  readonly #venue: Venue;
  readonly #reply: (record: Uint8Array) => void;

  constructor(venue: Venue, who: { session: Session } | { gateway: { add(record: Uint8Array): void } }) {
    this.#venue = venue;
    this.session = 'session' in who ? who.session : undefined;
    this.identity = 'session' in who ? who.session : who.gateway;
    this.#reply = (record) => ('session' in who ? venue.relay.reply(who.session, record) : who.gateway.add(record));
  }

  acknowledge(ref: Ref | undefined, result: Result = {}): void {
    if (ref !== undefined) this.#reply(replyRecord({ type: 'ack', ref, ...result }));
  }

  refuse(refusal: Refusal, ref: Ref | undefined): void {
    this.#venue.metrics.refusals.inc({ code: refusal.code });
    this.#reply(replyRecord({ type: 'error', ref, ...refusal }));
  }
}
