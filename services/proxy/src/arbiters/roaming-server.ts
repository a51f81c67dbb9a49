import { randomBytes } from 'node:crypto';
import { Roamer } from '@kiwano/arbiters';
import {
  type ClientMessage,
  CloseCode,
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
import { ignoreOutage } from '@kiwano/registry';
import type { Outlet } from '@kiwano/relay';
import { digest, type Join } from '../admission.ts';
import { Allowance } from '../allowance.ts';
import type { Venue } from '../venue.ts';
import { OFFER_MS } from './desk.ts';
import type { Person } from './members.ts';
import { grantedCapacity } from './people.ts';
import type { Answerable } from './requests.ts';

/** A whole view with nobody in it, at time 0. A client waits for its first view before it sends. */
const EMPTY_VIEW = Uint8Array.of(ServerRecord.update, 2, 0, Section.reset);

const inSteps = ({ x, y }: Point): Point => ({ x: toSteps(x), y: toSteps(y) });

/** The conversation with a trusted server that takes duties, and that no shard knows of. */
export class RoamingServer implements Answerable {
  readonly #venue: Venue;
  readonly #outlet: Outlet;
  readonly #allowance: Allowance;
  readonly #roamer: Roamer;
  /** Present from the welcome until it is gone. */
  #seat: { person: Person; connection: number } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #ended = false;

  constructor(venue: Venue, outlet: Outlet, join: Join, trusted: () => void) {
    const { gatewayMessagesPerSecond: rate, sendBytesPerSecond, geometry } = venue.settings;
    this.#venue = venue;
    this.#outlet = outlet;
    // It speaks in many duties at once.
    this.#allowance = new Allowance({
      ...venue.settings,
      messagesPerSecond: rate,
      messageBurst: rate,
      sendBytesPerSecond: 64 * sendBytesPerSecond,
    });
    this.#roamer = new Roamer(inSteps(join), geometry);
    void this.#open(join, trusted);
  }

  handle(message: ClientMessage): void {
    const refusal = this.#act(message);
    if (refusal) this.refuse(refusal, message.ref);
  }

  acknowledge(ref: Ref | undefined, result?: object): undefined {
    if (ref !== undefined) this.#write(replyRecord({ type: 'ack', ref, ...result }));
  }

  refuse(refusal: Refusal, ref?: Ref): void {
    this.#venue.metrics.refusals.inc({ code: refusal.code });
    this.#write(replyRecord({ type: 'error', ref, ...refusal }));
  }

  /** Unless that is `final`, it keeps its duties for the grace period. */
  end(final: boolean): void {
    if (this.#ended) return;
    this.#ended = true;
    clearInterval(this.#timer);
    if (final) void this.#leave();
    else this.#timer = setTimeout(() => void this.#leave(), this.#venue.settings.resumeGraceMs).unref();
  }

  #act(message: ClientMessage): Refusal | undefined {
    if (!this.#seat) return { code: 'not_joined', message: 'wait for the welcome' };
    if (isArbiterMessage(message)) return this.#venue.arbiters.act(message, this.#seat.person, this, this.#allowance);
    if (message.type === 'leave') return void this.#leaveOnRequest(message.ref);
    if (message.type === 'move') this.#roamer.home = inSteps(message);
    else if (message.type !== 'ping')
      return { code: 'forbidden', message: 'a roaming server has no avatar: it only takes duties' };
    return this.acknowledge(message.ref);
  }

  async #open(join: Join, trusted: () => void): Promise<void> {
    const { tokens, roster, arbiters, settings } = this.#venue;
    const verdict = await tokens.check(join.token);
    const pass = 'pass' in verdict ? verdict.pass : undefined;
    const id = pass?.id ?? join.id ?? randomBytes(9).toString('base64url');
    if ('unavailable' in verdict) return this.#outlet.close(CloseCode.joinTimeout, verdict.unavailable);
    if (!pass?.grants.includes('roaming') || id !== (join.id ?? id))
      return this.#outlet.close(
        CloseCode.unauthorized,
        'a roaming server needs its own token with the roaming grant, or the API key',
      );
    if (this.#ended) return;
    trusted();

    const fresh = randomBytes(16).toString('base64url');
    const terms = {
      shownResume: join.resume && digest(join.resume),
      freshResume: digest(fresh),
      mayTake: 'any',
    } as const;
    const claim = await roster.claims.claim(id, terms).catch(ignoreOutage);
    if (!claim || claim.taken) return this.#outlet.close(CloseCode.joinTimeout, 'the registry is unreachable');
    const resumed = claim.previous?.resumed ?? false;
    roster.evict(id);
    const person: Person = {
      id,
      at: this.#roamer,
      capacity: grantedCapacity(join.capacity, pass, true, settings),
      roaming: true,
      trusted: true,
      askView: (answer) => answer([]),
      generation: () => (this.#ended ? undefined : 1),
      tell: (record) => this.#write(record),
    };
    this.#seat = { person, connection: claim.connection };
    roster.servers.set(id, () => {
      this.#vacate(false);
      this.#outlet.close(CloseCode.replaced, 'a newer connection has this id');
    });
    if (this.#ended) return this.#vacate(!resumed);
    const resume = resumed ? (join.resume as string) : fresh;
    this.#write(replyRecord({ type: 'welcome', ref: join.ref, id, resume, resumed, world: this.#venue.world() }));
    this.#write(EMPTY_VIEW);
    arbiters.arrive(person, claim.previous && (resumed ? 'resumed' : 'replaced'));
    this.#timer = setInterval(() => {
      // No shard knows of it, so only the registry can tell that a newer connection has its id.
      void roster.claims.refreshNow(id);
      this.#roam();
    }, OFFER_MS);
  }

  /** Like a player's, the socket is then closed if it stays without an id. */
  async #leaveOnRequest(ref: Ref | undefined): Promise<void> {
    await this.#leave();
    this.acknowledge(ref);
    if (this.#ended) return;
    const close = (): void => this.#outlet.close(CloseCode.joinTimeout, 'the server has left');
    clearTimeout(this.#timer);
    this.#timer = setTimeout(close, this.#venue.settings.joinTimeoutMs);
  }

  /** If it is back on another proxy, the refresh takes its seat, and the duties stay with its successor. */
  async #leave(): Promise<void> {
    if (this.#seat) await this.#venue.roster.claims.refreshNow(this.#seat.person.id);
    this.#vacate(true);
  }

  #vacate(forGood: boolean): void {
    const { roster, arbiters } = this.#venue;
    const seat = this.#seat;
    if (!seat) return;
    this.#seat = undefined;
    clearInterval(this.#timer);
    roster.servers.delete(seat.person.id);
    roster.claims.release(seat.person.id, seat.connection);
    arbiters.leave(seat.person, forGood);
  }

  #roam(): void {
    const { settings, arbiters } = this.#venue;
    const roamer = this.#roamer;
    if (!roamer.step(arbiters.replicas.calls, (toSteps(settings.roamSpeed) * OFFER_MS) / 1000, performance.now()))
      return;
    const position = publicPosition({ x: fromSteps(roamer.x), y: fromSteps(roamer.y) }, settings.geometry);
    this.#write(replyRecord({ type: 'arbiter.roam', ...position }));
  }

  #write(record: Uint8Array): void {
    if (this.#outlet.queuedBytes < this.#venue.settings.maxGatewayQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the server does not read its messages');
  }
}
