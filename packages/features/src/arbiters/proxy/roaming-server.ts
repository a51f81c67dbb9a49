import { mayName } from '@kiwano/auth/claims';
import {
  type ClientMessage,
  CloseCode,
  DEFAULT_SPACE,
  fromSteps,
  isArbiterMessage,
  type Point,
  publicPosition,
  type Ref,
  type Refusal,
  replyRecord,
  Section,
  ServerRecord,
  toSteps,
} from '@kiwano/protocol';
import {
  type ClientLink,
  Conversation,
  type Join,
  NOT_YOUR_SPACE,
  newAvatarId,
  type Outlet,
  type ProxyContext,
  RateLimiter,
  type Rates,
} from '@kiwano/proxy-core';
import type { Settings, Timer } from '@kiwano/runtime/pure';
import { unlessDefault } from '../selection/profiles.ts';
import { Roamer } from '../selection/roaming.ts';
import { type ArbiterClient, OFFER_MS } from './arbiter-client.ts';
import { grantedCapacity } from './capacity.ts';
import type { Person } from './members.ts';

/** A whole view with nobody in it, at time 0. A client waits for its first view before it sends. */
const EMPTY_VIEW = Uint8Array.of(ServerRecord.update, 2, 0, Section.reset);

const NO_FILTERS = { blocked: [], hidden: false, visibleTo: [], groups: [] };

const inSteps = ({ x, y }: Point): Point => ({ x: toSteps(x), y: toSteps(y) });

type Parts = Pick<ProxyContext, 'settings' | 'clock' | 'counts' | 'tokens' | 'sessions' | 'players' | 'world'> & {
  arbiters: ArbiterClient;
  /** By id, what ends each roaming server of this proxy. */
  servers: Map<string, () => void>;
};

/** It speaks in many duties at once. */
function serverRates(settings: Settings): Rates {
  const { gatewayMessagesPerSecond: rate, sendBytesPerSecond } = settings;
  return { ...settings, messagesPerSecond: rate, messageBurst: rate, sendBytesPerSecond: 64 * sendBytesPerSecond };
}

/** The conversation with a trusted server that takes duties, and that no shard knows of. */
export class RoamingServer extends Conversation {
  readonly #parts: Parts;
  readonly #outlet: Outlet;
  readonly #roamer: Roamer;
  /** Present from the welcome until it is gone. */
  #holder: { person: Person; connection: number } | undefined;
  #timer: Timer | undefined;
  #ended = false;

  constructor(parts: Parts, link: ClientLink, join: Join) {
    super(parts.counts, new RateLimiter(serverRates(parts.settings), parts.clock));
    this.#parts = parts;
    this.#outlet = link.outlet;
    this.#roamer = new Roamer(inSteps(join), parts.settings.geometry);
    void this.#open(join, link.trust);
  }

  handle(message: ClientMessage): void {
    const refusal = this.#act(message);
    if (refusal) this.refuse(refusal, message.ref);
  }

  reply(record: Uint8Array): void {
    if (this.#outlet.queuedBytes < this.#parts.settings.maxGatewayQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the server does not read its messages');
  }

  /** Unless that is `final`, it keeps its duties for the grace period. */
  end(final: boolean): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#timer?.cancel();
    if (final) void this.#leave();
    else this.#timer = this.#parts.clock.after(this.#parts.settings.resumeGraceMs, () => void this.#leave());
  }

  #act(message: ClientMessage): Refusal | undefined {
    if (!this.#holder) return { code: 'not_joined', message: 'wait for the welcome' };
    if (isArbiterMessage(message)) return this.#parts.arbiters.act(message, this.#holder.person, this);
    if (message.type === 'leave') return void this.#leaveOnRequest(message.ref);
    if (message.type === 'move') this.#roamer.home = inSteps(message);
    else if (message.type !== 'ping')
      return { code: 'forbidden', message: 'a roaming server has no avatar: it only takes duties' };
    return this.acknowledge(message.ref);
  }

  async #open(join: Join, trusted: () => void): Promise<void> {
    const { tokens, players, sessions, servers, arbiters, settings, clock } = this.#parts;
    const verdict = await tokens.check(join.token);
    const pass = 'pass' in verdict ? verdict.pass : undefined;
    const id = pass?.id ?? join.id ?? newAvatarId();
    if ('unavailable' in verdict) return this.#outlet.close(CloseCode.joinTimeout, verdict.unavailable);
    if (!pass?.grants.includes('roaming') || id !== (join.id ?? id))
      return this.#outlet.close(
        CloseCode.unauthorized,
        'a roaming server needs its own token with the roaming grant, or the API key',
      );
    if (this.#ended) return;
    const space = pass.space ?? join.space ?? DEFAULT_SPACE;
    if (!mayName(pass, space)) {
      this.refuse(NOT_YOUR_SPACE, join.ref);
      return this.#outlet.close(CloseCode.unauthorized, NOT_YOUR_SPACE.message);
    }
    trusted();

    const claim = await players.claim(id, { resume: join.resume, mayTake: 'any' });
    if (claim !== 'taken' && 'close' in claim) return this.#outlet.close(claim.close, claim.reason);
    if (claim === 'taken' || 'refusal' in claim)
      return this.#outlet.close(CloseCode.joinTimeout, 'the registry is unreachable');
    const { resume, resumed } = claim;

    servers.get(id)?.();
    const player = players.find(id);
    if (player) sessions.replace(player.session);
    const person: Person = {
      id,
      at: this.#roamer,
      space: unlessDefault(space),
      profile: () => ({ ...NO_FILTERS, id, space: person.space, roaming: true }),
      capacity: grantedCapacity(join.capacity, pass, true, settings),
      roaming: true,
      trusted: true,
      askView: (answer) => answer([]),
      generation: () => (this.#ended ? undefined : 1),
      tell: (record) => this.reply(record),
    };
    this.#holder = { person, connection: claim.connection };
    servers.set(id, () => {
      this.#vacate(false);
      this.#outlet.close(CloseCode.replaced, 'a newer connection has this id');
    });
    if (this.#ended) return this.#vacate(!resumed);
    this.reply(replyRecord({ type: 'welcome', ref: join.ref, id, resume, resumed, space, world: this.#parts.world() }));
    this.reply(EMPTY_VIEW);
    if (space !== DEFAULT_SPACE) arbiters.noteDivided();
    arbiters.arrive(person, claim.previous && (resumed ? 'resumed' : 'replaced'));
    this.#timer = clock.every(OFFER_MS, () => {
      // No shard knows of it, so only the registry can tell that a newer connection has its id.
      void players.claims.refreshNow(id);
      this.#roam(person);
    });
  }

  /** Like a player's, the socket is then closed if it stays without an id. */
  async #leaveOnRequest(ref: Ref | undefined): Promise<void> {
    await this.#leave();
    this.acknowledge(ref);
    if (this.#ended) return;
    const close = (): void => this.#outlet.close(CloseCode.joinTimeout, 'the server has left');
    this.#timer?.cancel();
    this.#timer = this.#parts.clock.after(this.#parts.settings.joinTimeoutMs, close);
  }

  /** If it is back on another proxy, the refresh ends it here, and the duties stay with its successor. */
  async #leave(): Promise<void> {
    if (this.#holder) await this.#parts.players.claims.refreshNow(this.#holder.person.id);
    this.#vacate(true);
  }

  #vacate(forGood: boolean): void {
    const { players, servers, arbiters } = this.#parts;
    const holder = this.#holder;
    if (!holder) return;
    this.#holder = undefined;
    this.#timer?.cancel();
    servers.delete(holder.person.id);
    players.claims.release(holder.person.id, holder.connection);
    arbiters.leave(holder.person, forGood);
  }

  #roam({ space }: Person): void {
    const { settings, arbiters } = this.#parts;
    const roamer = this.#roamer;
    const calls = arbiters.replicas.calls.filter((call) => call.space === space);
    if (!roamer.step(calls, (toSteps(settings.roamSpeed) * OFFER_MS) / 1000, this.#parts.clock.nowMs())) return;
    const position = publicPosition({ x: fromSteps(roamer.x), y: fromSteps(roamer.y) }, settings.geometry);
    this.reply(replyRecord({ type: 'arbiter.roam', ...position }));
  }
}
