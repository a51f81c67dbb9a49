import {
  type ClientMessage,
  CloseCode,
  type GatewayMessage,
  type GatewayMove,
  type ObjectMessage,
  parseGatewayMessage,
  type Ref,
  type Refusal,
  replyRecord,
} from '@kiwano/protocol';
import type { Onlooker, Outlet } from '@kiwano/relay';
import type { Settings } from '@kiwano/runtime';
import { Allowance, READ_FACTOR } from '../allowance.ts';
import { Asker } from '../asker.ts';
import { askDensity, trustedOnlooker } from '../lookout/density.ts';
import { play } from '../play.ts';
import type { Venue } from '../venue.ts';
import { Feed } from './feed.ts';
import { Outbox } from './outbox.ts';
import { Seats } from './seats.ts';

/** With so many joins at the registry, the socket rests, and further ones wait in the sender's buffers. */
const MAX_JOINING = 256;
const JOIN_PAUSE_MS = 20;

const NOT_WELCOMED: Refusal = { code: 'not_joined', message: 'wait for the welcome' };
const NO_SUCH_AVATAR: Refusal = { code: 'not_joined', message: 'no avatar has this number: join, and wait for joined' };

type Greeting = Extract<ClientMessage, { type: 'gateway' }>;

/** What a gateway needs of the one who reads its socket. */
export interface Reading {
  trusted(): void;
  pause(pauseMs: number): void;
}

/** The pace at which a gateway's socket is read. */
export const gatewayPace = (settings: Settings): Allowance =>
  new Allowance({
    ...settings,
    messagesPerSecond: settings.gatewayMessagesPerSecond / READ_FACTOR,
    sendBytesPerSecond: 0,
  });

/** The conversation on a trusted connection that carries many avatars. */
export class Gateway {
  readonly #venue: Venue;
  readonly #outlet: Outlet;
  readonly #reading: Reading;
  readonly #outbox: Outbox;
  /** For the requests that are not an avatar's. */
  readonly #allowance: Allowance;
  readonly #onlooker: Onlooker;
  /** Present from the welcome on. */
  #seats: Seats | undefined;
  #ended = false;

  constructor(venue: Venue, outlet: Outlet, greeting: Greeting, reading: Reading) {
    this.#venue = venue;
    this.#outlet = outlet;
    this.#reading = reading;
    this.#outbox = new Outbox(outlet, venue.settings.maxGatewayQueuedBytes);
    this.#allowance = new Allowance(venue.settings);
    this.#onlooker = trustedOnlooker(venue, outlet);
    void this.#open(greeting);
  }

  receive(data: Uint8Array, binary: boolean): void {
    const parsed = parseGatewayMessage(data, binary, this.#venue.limits);
    if ('problem' in parsed) {
      this.refuse({ code: 'bad_message', message: parsed.problem }, parsed.ref, parsed.avatar);
      return;
    }
    const { message } = parsed;
    const refusal = this.#seats ? this.#act(this.#seats, message) : NOT_WELCOMED;
    if (refusal) this.refuse(refusal, message.ref, 'avatar' in message ? message.avatar : undefined);
  }

  refuse(refusal: Refusal, ref?: Ref, avatar?: number): void {
    this.#venue.metrics.refusals.inc({ code: refusal.code });
    this.#outbox.add(replyRecord({ type: 'error', ref, avatar, ...refusal }));
  }

  /** The connection is over. Unless that is `final`, the avatars stay for the grace period. */
  end(final: boolean): void {
    this.#ended = true;
    this.#venue.lookout.farCrowd.end(this.#onlooker);
    this.#seats?.end(final);
  }

  async #open({ token, resuming = 0, ref }: Greeting): Promise<void> {
    const { tokens, settings } = this.#venue;
    const verdict = await tokens.check(token);
    if (this.#ended) return;
    if ('unavailable' in verdict) this.#outlet.close(CloseCode.joinTimeout, verdict.unavailable);
    else if ('refused' in verdict) this.#outlet.close(CloseCode.unauthorized, verdict.refused);
    else if (!verdict.pass?.grants.includes('gateway'))
      this.#outlet.close(CloseCode.unauthorized, 'a gateway needs a token with the gateway grant, or the API key');
    else {
      const feed = new Feed(settings, this.#outlet, this.#outbox, resuming);
      this.#seats = new Seats(this.#venue, verdict.pass, feed, this.#outbox, this.refuse.bind(this));
      this.#reading.trusted();
      const world = { ...this.#venue.world(), maxGatewayAvatars: settings.maxGatewayAvatars };
      this.#outbox.add(replyRecord({ type: 'welcome', ref, id: '', resume: '', resumed: false, world }));
    }
  }

  #act(seats: Seats, message: GatewayMessage): Refusal | undefined {
    const { ref } = message;
    switch (message.type) {
      case 'ping':
        return this.#acknowledge(ref);
      case 'moves':
        return this.#move(seats, message.moves) ?? this.#acknowledge(ref);
      case 'density':
        return askDensity(this.#venue, this.#onlooker, this.#allowance, message.area) ?? this.#acknowledge(ref);
      case 'viewers':
        return this.#allowance.spend(0) ?? seats.askViewers(message.id, ref);
      case 'join':
        if (seats.joining >= MAX_JOINING) this.#reading.pause(JOIN_PAUSE_MS);
        return seats.join(message);
    }
    if (message.avatar === undefined)
      return this.#venue.objects.write(message as ObjectMessage, new Asker(this.#venue, { gateway: this.#outbox }));
    const seat = seats.find(message.avatar);
    if (!seat?.player) return NO_SUCH_AVATAR;
    if (message.type === 'leave') return seats.leave(seat) ?? this.#acknowledge(ref);
    if (message.type === 'view') return seat.allowance.spend(0) ?? seat.askView(ref);
    return play(this.#venue, seat.player, seat.allowance, message);
  }

  /** Each move stands alone: one that is refused does not hold up the others. Of unknown avatars, the first is told. */
  #move(seats: Seats, moves: GatewayMove[]): undefined {
    let unknown = 0;
    for (const { avatar, x, y, z, heading } of moves) {
      const seat = seats.find(avatar);
      const move = { type: 'move', x, y, z, heading } as const;
      const refusal = seat?.player ? play(this.#venue, seat.player, seat.allowance, move) : NO_SUCH_AVATAR;
      if (refusal && (refusal !== NO_SUCH_AVATAR || unknown++ === 0)) this.refuse(refusal, undefined, avatar);
    }
  }

  #acknowledge(ref: Ref | undefined): undefined {
    if (ref !== undefined) this.#outbox.add(replyRecord({ type: 'ack', ref }));
  }
}
