import type { Pass } from '@kiwano/auth/claims';
import { type GatewayMessage, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import { type ProxyContext, RateLimiter, type Requester, type Sessions } from '@kiwano/proxy-core';
import { type AvatarOwner, GatewayAvatar } from './gateway-avatar.ts';
import type { GatewayView } from './gateway-view.ts';
import type { Gateways } from './gateways.ts';
import type { Outbox } from './outbox.ts';

const NUMBER_IN_USE: Refusal = { code: 'already_joined', message: 'this number names another avatar: leave first' };

type GatewayJoin = Extract<GatewayMessage, { type: 'join' }> & { rules?: boolean };
export type GatewayParts = Pick<ProxyContext, 'settings' | 'clock' | 'counts' | 'sessions' | 'players' | 'admission'>;

/** The avatars of one gateway by their numbers, from join to leave. */
export class GatewayAvatars implements AvatarOwner {
  readonly sink: number;
  readonly sessions: Sessions;
  readonly view: GatewayView;
  readonly outbox: Outbox;
  /** Joins that the registry has not answered. */
  joining = 0;
  readonly #parts: GatewayParts;
  readonly #gateways: Gateways;
  readonly #pass: Pass;
  readonly #connection: Requester;
  readonly #byNumber = new Map<number, GatewayAvatar>();
  #ended: { final: boolean } | undefined;

  constructor(
    parts: GatewayParts,
    gateways: Gateways,
    pass: Pass,
    view: GatewayView,
    outbox: Outbox,
    connection: Requester,
  ) {
    this.#parts = parts;
    this.#gateways = gateways;
    // The token names the gateway, whose avatars may have any id.
    this.#pass = { ...pass, id: undefined };
    this.#connection = connection;
    this.sessions = parts.sessions;
    this.sink = gateways.add(view);
    this.view = view;
    this.outbox = outbox;
  }

  find(number: number): GatewayAvatar | undefined {
    return this.#byNumber.get(number);
  }

  join(join: GatewayJoin): Refusal | undefined {
    const refusal = this.#refusalOf(join.avatar);
    if (refusal) {
      this.view.settled();
      return refusal;
    }
    const avatar = new GatewayAvatar(join.avatar, this);
    this.#byNumber.set(avatar.number, avatar);
    void this.#admit(avatar, join);
    return undefined;
  }

  askViewers(id: string, ref: Ref | undefined): undefined {
    this.#gateways.askViewers(this.sink, id, (viewers) => {
      const avatars = viewers.flatMap(({ member }) => (member instanceof GatewayAvatar ? member.number : []));
      this.view.afterUpdate(() => this.outbox.add(replyRecord({ type: 'viewers', ref, id, avatars })));
    });
  }

  leave(avatar: GatewayAvatar): undefined {
    if (avatar.player) this.#parts.players.disconnect(avatar.player, true);
    this.#vacate(avatar);
  }

  removed(avatar: GatewayAvatar, code: number, reason: string, ref?: Ref): void {
    this.#vacate(avatar, code);
    this.outbox.add(replyRecord({ type: 'removed', ref, avatar: avatar.number, code, reason }));
  }

  /** Unless that is `final`, the avatars stay for the grace period. */
  end(final: boolean): void {
    this.#ended ??= { final };
    this.view.stop();
    this.#gateways.remove(this.sink);
    for (const { player } of this.#byNumber.values()) if (player) this.#parts.players.disconnect(player, final);
    this.#byNumber.clear();
  }

  #refusalOf(number: number): Refusal | undefined {
    const { maxGatewayAvatars } = this.#parts.settings;
    if (this.#byNumber.has(number)) return NUMBER_IN_USE;
    if (this.#byNumber.size < maxGatewayAvatars) return undefined;
    const message = `this gateway has ${maxGatewayAvatars} avatars, which is --max-gateway-avatars`;
    return { code: 'overloaded', message, retryAfterMs: 1000 };
  }

  async #admit(avatar: GatewayAvatar, join: GatewayJoin): Promise<void> {
    const { settings, clock, counts, players, admission } = this.#parts;
    const { ref, avatar: number } = join;
    this.joining++;
    const decision = await admission.admit(join, this.#pass, {
      outlet: avatar,
      limiter: new RateLimiter(settings, clock),
    });
    this.joining--;

    if ('close' in decision) this.removed(avatar, decision.close, decision.reason, ref);
    else if ('refusal' in decision) {
      this.#vacate(avatar);
      this.#connection.refuse({ avatar: number, ...decision.refusal }, ref);
    } else if (this.#byNumber.get(number) === avatar) {
      const { player, resume, resumed, refusals } = decision;
      this.outbox.add(
        replyRecord({ type: 'joined', ref, avatar: number, id: player.id, resume, resumed, space: player.space }),
      );
      avatar.occupy(player);
      counts.joins[`${resumed}`]++;
      for (const refusal of refusals) this.#connection.refuse({ avatar: number, ...refusal });
    }
    // Only a gateway that resumed knows the resume, and can come back for the avatar.
    else players.disconnect(decision.player, this.#ended?.final !== false || !decision.resumed);
  }

  #vacate(avatar: GatewayAvatar, code?: number): void {
    if (this.#byNumber.get(avatar.number) === avatar) this.#byNumber.delete(avatar.number);
    avatar.vacate(code);
  }
}
