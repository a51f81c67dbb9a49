import { mayName, type TokenChecker } from '@kiwano/auth/claims';
import { type ClientMessage, encodeJson, publicPosition, type Ref, type Refusal } from '@kiwano/protocol';
import type { Clock, Settings } from '@kiwano/runtime/pure';
import { packState } from '../admission/join.ts';
import { pipeline } from '../connection/pipeline.ts';
import type { MailRoute, ProxyFeature, RequestHandler, Send, Travel } from '../feature.ts';
import type { Sessions } from '../session/sessions.ts';
import { timeOfMove } from './move-time.ts';
import type { Player } from './player.ts';
import type { Players } from './players.ts';
import { forbidden, NO_HOST, type Requester } from './requester.ts';
import type { Teleports } from './teleports.ts';
import { NOT_YOUR_SPACE, type Travels } from './travels.ts';

const NO_FEATURE: Refusal = {
  code: 'bad_message',
  message: 'this server is built without the feature for this message',
};

type Move = Extract<ClientMessage, { type: 'move' }>;

const MUTED = forbidden('you are muted');
const NOT_YOUR_TOKEN = 'the token is not for this avatar';

interface Parts {
  clock: Clock;
  sessions: Sessions;
  settings: Pick<Settings, 'geometry'>;
  tokens: TokenChecker;
  players: Players;
  teleports: Teleports;
  travels: Travels;
  features: readonly ProxyFeature[];
}

/** Does what a client asks, or says why not. What the core does not know goes to the feature that takes its type. */
export class Requests {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  play(player: Player, message: ClientMessage): Refusal | undefined {
    if (player.held) return pipeline(player.held, message);
    if (message.type === 'relocate') return void player.departure?.hear(message);
    if (player.departure?.paused) player.departure.cancel();
    switch (message.type) {
      case 'move':
        return this.#move(player, message) ?? player.acknowledge(message.ref);
      case 'travel':
        return this.#travel(player, message);
      case 'token':
        return (
          player.limiter.spend(0) ?? this.hold(player, message.ref, this.#renew(player, message.token, message.ref))
        );
      case 'state':
        return this.#setState(player, message) ?? player.acknowledge(message.ref);
      // The avatar's host answers these two.
      case 'send':
        player.hostRequests++;
        return this.#send(player, message);
      case 'neighbors':
        player.hostRequests++;
        return (
          player.limiter.spend(0) ??
          (this.#parts.sessions.askNeighbors(player.session, message.ref) ? undefined : NO_HOST)
        );
      default:
        return this.#vet(player, message) ?? this.delegate(player, message);
    }
  }

  /** Sets the state that a join or a resume has brought, and has paid for. */
  setJoinState(player: Player, state: unknown): Refusal | undefined {
    const refusal = this.#vet(player, { type: 'state', state });
    if (!refusal) this.#parts.sessions.setState(player.session, packState(state));
    return refusal;
  }

  /** Keeps a player's later messages waiting until a request is done, and sends its refusal if it has one. */
  hold(player: Player, ref: Ref | undefined, request: Promise<Refusal | undefined>): undefined {
    player.held = [];
    void request.then((refusal) => {
      if (refusal) player.refuse(refusal, ref);
      const held = player.held ?? [];
      player.held = undefined;
      for (const message of held) {
        const refusal = player.session.leaving ? undefined : this.play(player, message);
        if (refusal) player.refuse(refusal, message.ref);
      }
      if (!player.held) player.onIdle?.();
    });
  }

  /** Passes a message to the feature that takes its type. Without one, the result is `otherwise`. */
  delegate(requester: Requester, message: ClientMessage, otherwise: Refusal | null = NO_FEATURE): Refusal | undefined {
    for (const { requests } of this.#parts.features) {
      const handler = requests?.[message.type] as RequestHandler<ClientMessage> | undefined;
      if (handler) return handler(message, requester);
    }
    return otherwise ?? undefined;
  }

  #vet(player: Player, message: ClientMessage): Refusal | undefined {
    for (const feature of this.#parts.features) {
      const refusal = feature.vet?.(player, message);
      if (refusal) return refusal;
    }
    return undefined;
  }

  /** Moves are not rate limited, since those of one flush merge. */
  #move(player: Player, move: Move): Refusal | undefined {
    const { clock, sessions, players, teleports } = this.#parts;
    const teleported = player.teleport !== undefined;
    if (teleports.overrides(player, move)) return undefined;
    // A client confirms a teleport with a move, also if the rules move its avatar.
    if (teleported && player.fields.controlled) return undefined;
    const refusal = this.#vetMove(player, move);
    if (refusal) return refusal;
    const { session } = player;
    sessions.move(session, move, timeOfMove(move.time, session.movedAtMs, clock.unixMs()), move.jump);
    player.travelPose = undefined;
    players.noteMove(player);
    player.onMove?.();
    return undefined;
  }

  #vetMove(player: Player, move: Move): Refusal | undefined {
    if (!player.guarded) return player.speedLimit?.move(move);
    // A feature may act on a move that it lets pass, so it sees none that is too fast.
    const refusal = player.fields.controlled
      ? forbidden('the server moves this avatar')
      : (player.speedLimit?.check(move) ?? player.moveVetter?.vet(move));
    if (!refusal) return player.speedLimit?.move(move);
    const { x, y } = player.pose;
    return { ...refusal, ...publicPosition({ x, y }, this.#parts.settings.geometry) };
  }

  /** Within the avatar's own space it is checked as a move, or it would be a way round walls and speed limits. */
  #travel(player: Player, travel: Travel): Refusal | undefined {
    const { travels } = this.#parts;
    const refusal = player.limiter.spend(0);
    if (refusal) return refusal;
    if (travel.space !== player.space)
      return mayName(player.pass, travel.space)
        ? this.hold(player, travel.ref, travels.request(player, travel))
        : NOT_YOUR_SPACE;
    return (
      this.#vetMove(player, { ...travel, type: 'move' }) ??
      this.hold(player, travel.ref, travels.restart(player, travel))
    );
  }

  /** The new token decides from now on which spaces the client may name. Fields stay as the server has them. */
  async #renew(player: Player, token: string, ref: Ref | undefined): Promise<Refusal | undefined> {
    const verdict = await this.#parts.tokens.check(token);
    if ('unavailable' in verdict) return { code: 'unavailable', message: verdict.unavailable };
    if ('refused' in verdict) return forbidden(verdict.refused);
    if (verdict.pass?.id !== player.pass?.id) return forbidden(NOT_YOUR_TOKEN);
    player.pass = verdict.pass;
    return player.acknowledge(ref);
  }

  #setState(player: Player, message: Extract<ClientMessage, { type: 'state' }>): Refusal | undefined {
    const { sessions, clock } = this.#parts;
    const state = packState(message.state);
    // Any other avatar's state goes only to its neighbors.
    const fanOut = player.session.unlinked ? player.fanOut : undefined;
    const refusal = fanOut?.refusal(clock.nowMs()) ?? player.limiter.spend(state.length) ?? this.#vet(player, message);
    if (refusal) return refusal;
    fanOut?.chargeState(state.length, sessions.size - 1, clock.nowMs());
    sessions.setState(player.session, state);
    return undefined;
  }

  #send(player: Player, message: Send): Refusal | undefined {
    const route = player.fields.muted ? MUTED : this.#routeOf(player, message);
    if (typeof route !== 'function') return route;
    const data = encodeJson(message.data);
    return (
      player.fanOut?.refusal(this.#parts.clock.nowMs()) ??
      player.limiter.spend(data.length) ??
      this.#vet(player, message) ??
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
