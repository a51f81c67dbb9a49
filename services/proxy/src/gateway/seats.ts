import { type GatewayMessage, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import type { Relay } from '@kiwano/relay';
import { admit } from '../admission.ts';
import { Allowance } from '../allowance.ts';
import type { Pass } from '../tokens.ts';
import type { Venue } from '../venue.ts';
import type { Feed } from './feed.ts';
import type { Outbox } from './outbox.ts';
import { Seat, type Vehicle } from './seat.ts';

const NUMBER_IN_USE: Refusal = { code: 'already_joined', message: 'this number names another avatar: leave first' };

export type Refuse = (refusal: Refusal, ref?: Ref, avatar?: number) => void;

/** The avatars of one gateway by their numbers, from join to leave. */
export class Seats implements Vehicle {
  readonly number: number;
  readonly relay: Relay;
  readonly feed: Feed;
  readonly outbox: Outbox;
  /** Joins that the registry has not answered. */
  joining = 0;
  readonly #venue: Venue;
  readonly #pass: Pass;
  readonly #refuse: Refuse;
  readonly #seats = new Map<number, Seat>();
  #ended: 'for good' | 'for now' | undefined;

  constructor(venue: Venue, pass: Pass, feed: Feed, outbox: Outbox, refuse: Refuse) {
    this.#venue = venue;
    // The token names the gateway, whose avatars may have any id.
    this.#pass = { ...pass, id: undefined };
    this.relay = venue.relay;
    this.number = venue.relay.carriers.add(feed);
    this.feed = feed;
    this.outbox = outbox;
    this.#refuse = refuse;
  }

  find(number: number): Seat | undefined {
    return this.#seats.get(number);
  }

  join(join: Extract<GatewayMessage, { type: 'join' }>): Refusal | undefined {
    const refusal = this.#refusalOf(join.avatar);
    if (refusal) {
      this.feed.settled();
      return refusal;
    }
    const seat = new Seat(join.avatar, this, new Allowance(this.#venue.settings));
    this.#seats.set(seat.number, seat);
    void this.#admit(seat, join);
    return undefined;
  }

  askViewers(id: string, ref: Ref | undefined): undefined {
    this.relay.carriers.askViewers(this.number, id, (viewers) => {
      const avatars = viewers.flatMap(({ carriage }) => (carriage instanceof Seat ? carriage.number : []));
      this.feed.afterUpdate(() => this.outbox.add(replyRecord({ type: 'viewers', ref, id, avatars })));
    });
  }

  leave(seat: Seat): undefined {
    if (seat.player) this.#venue.relay.leave(seat.player.session);
    this.#vacate(seat);
  }

  removed(seat: Seat, code: number, reason: string, ref?: Ref): void {
    this.#vacate(seat, code);
    this.outbox.add(replyRecord({ type: 'removed', ref, avatar: seat.number, code, reason }));
  }

  /** Unless that is `final`, the avatars stay for the grace period. */
  end(final: boolean): void {
    this.#ended ??= final ? 'for good' : 'for now';
    this.feed.stop();
    this.relay.carriers.remove(this.number);
    for (const { player } of this.#seats.values()) {
      if (player && final) this.#venue.relay.leave(player.session);
      else if (player) this.#venue.relay.detach(player.session);
    }
    this.#seats.clear();
  }

  #refusalOf(number: number): Refusal | undefined {
    const { maxGatewayAvatars } = this.#venue.settings;
    if (this.#seats.has(number)) return NUMBER_IN_USE;
    if (this.#seats.size < maxGatewayAvatars) return undefined;
    const message = `this gateway has ${maxGatewayAvatars} avatars, which is --max-gateway-avatars`;
    return { code: 'overloaded', message, retryAfterMs: 1000 };
  }

  async #admit(seat: Seat, join: Extract<GatewayMessage, { type: 'join' }>): Promise<void> {
    const { relay, metrics } = this.#venue;
    const { ref, avatar } = join;
    this.joining++;
    const decision = await admit(this.#venue, join, this.#pass, seat);
    this.joining--;
    if ('close' in decision) this.removed(seat, decision.close, decision.reason, ref);
    else if ('refusal' in decision) {
      this.#vacate(seat);
      this.#refuse(decision.refusal, ref, avatar);
    } else if (this.#seats.get(avatar) === seat) {
      const { player, resume, resumed, tooFast } = decision;
      this.outbox.add(replyRecord({ type: 'joined', ref, avatar, id: player.session.id, resume, resumed }));
      seat.occupy(player);
      metrics.joins.inc({ resumed: String(resumed) });
      if (tooFast) this.#refuse(tooFast, undefined, avatar);
    }
    // Only a gateway that resumed knows the resume, and can come back for the avatar.
    else if (this.#ended === 'for now' && decision.resumed) relay.detach(decision.player.session);
    else relay.leave(decision.player.session);
  }

  #vacate(seat: Seat, code?: number): void {
    if (this.#seats.get(seat.number) === seat) this.#seats.delete(seat.number);
    seat.vacate(code);
  }
}
