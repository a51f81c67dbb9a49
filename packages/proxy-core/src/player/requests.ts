import { type ClientMessage, encodeJson, type Pose, type Refusal } from '@kiwano/protocol';
import type { Clock } from '@kiwano/runtime/pure';
import { packState } from '../admission/join.ts';
import type { MailRoute, ProxyFeature, RequestHandler, Send } from '../feature.ts';
import type { Sessions } from '../session/sessions.ts';
import type { Player } from './player.ts';
import { NO_HOST, type Requester } from './requester.ts';
import type { Teleports } from './teleports.ts';

const NO_FEATURE: Refusal = {
  code: 'bad_message',
  message: 'this server is built without the feature for this message',
};

interface Parts {
  clock: Clock;
  sessions: Sessions;
  teleports: Teleports;
  features: readonly ProxyFeature[];
}

/** Does what a client asks, or says why not. What the core does not know goes to the feature that takes its type. */
export class Requests {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  play(player: Player, message: ClientMessage): Refusal | undefined {
    switch (message.type) {
      case 'move':
        return this.#move(player, message) ?? player.acknowledge(message.ref);
      case 'state':
        return this.#setState(player, message.state) ?? player.acknowledge(message.ref);
      // The avatar's host answers these two.
      case 'send':
        return this.#send(player, message);
      case 'neighbors':
        return (
          player.limiter.spend(0) ??
          (this.#parts.sessions.askNeighbors(player.session, message.ref) ? undefined : NO_HOST)
        );
      default:
        return this.delegate(player, message);
    }
  }

  /** Passes a message to the feature that takes its type. Without one, the result is `otherwise`. */
  delegate(requester: Requester, message: ClientMessage, otherwise: Refusal | null = NO_FEATURE): Refusal | undefined {
    for (const { requests } of this.#parts.features) {
      const handler = requests?.[message.type] as RequestHandler<ClientMessage> | undefined;
      if (handler) return handler(message, requester);
    }
    return otherwise ?? undefined;
  }

  /** Moves are not rate limited, since those of one flush merge. */
  #move(player: Player, pose: Pose): Refusal | undefined {
    const { sessions, teleports } = this.#parts;
    if (teleports.overrides(player, pose)) return undefined;
    const refusal = player.speedLimit?.move(pose);
    if (refusal) return refusal;
    sessions.move(player.session, pose);
    player.onMove?.();
    return undefined;
  }

  #setState(player: Player, value: unknown): Refusal | undefined {
    const { sessions, clock } = this.#parts;
    const state = packState(value);
    // Any other avatar's state goes only to its neighbors.
    const fanOut = player.session.unlinked ? player.fanOut : undefined;
    const refusal = fanOut?.refusal(clock.nowMs()) ?? player.limiter.spend(state.length);
    if (refusal) return refusal;
    fanOut?.chargeState(state.length, sessions.size - 1, clock.nowMs());
    sessions.setState(player.session, state);
    return undefined;
  }

  #send(player: Player, message: Send): Refusal | undefined {
    const route = this.#routeOf(player, message);
    if (typeof route !== 'function') return route;
    const data = encodeJson(message.data);
    return (
      player.fanOut?.refusal(this.#parts.clock.nowMs()) ??
      player.limiter.spend(data.length) ??
      (route(data) ? undefined : NO_HOST)
    );
  }

  #routeOf(player: Player, message: Send): MailRoute | Refusal {
    const { features, sessions } = this.#parts;
    for (const feature of features) {
      const route = feature.route?.(player, message);
      if (route) return route;
    }
    const { to, group, place, ref } = message;
    return group !== undefined || place
      ? NO_FEATURE
      : (data) => sessions.mailer.sendToView(player.session, data, to, ref);
  }
}
