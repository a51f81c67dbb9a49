import {
  type ClientMessage,
  CloseCode,
  type Ref,
  type Refusal,
  type Relocate,
  replyRecord,
  type WorldSettings,
} from '@kiwano/protocol';
import type { Clock, Settings, Timer } from '@kiwano/runtime/pure';
import type { Admission, Admitted } from '../admission/admission.ts';
import { type Join, packState } from '../admission/join.ts';
import type { Rejection } from '../admission/rejection.ts';
import type { ProxyCounts } from '../counts.ts';
import type { Outlet } from '../delivery/outlet.ts';
import { describeSpace } from '../describe-world.ts';
import type { Player } from '../player/player.ts';
import type { Players } from '../player/players.ts';
import type { Requests } from '../player/requests.ts';
import type { Arrivals, Expected } from '../relocation/arrivals.ts';
import type { Departures } from '../relocation/departures.ts';
import { Conversation } from './conversation.ts';
import { pipeline } from './pipeline.ts';
import type { RateLimiter } from './rate-limiter.ts';
import { askedInWelcome, timeRecord } from './times.ts';

/** Reading the clock this seldom takes nothing from a game's own rate of messages. */
const FREE_PING_EVERY_MS = 400;

const NOT_JOINED: Refusal = { code: 'not_joined', message: 'send join first' };
const ALREADY_JOINED: Refusal = { code: 'already_joined', message: 'this connection has an avatar: leave first' };

export interface PlayerConnectionParts {
  id: string;
  arrivals: Arrivals;
  departures: Departures;
  settings: Settings;
  clock: Clock;
  counts: ProxyCounts;
  players: Players;
  admission: Admission;
  requests: Requests;
  world(): WorldSettings;
}

type Step =
  | { kind: 'vacant' }
  | { kind: 'joining'; pipelined: ClientMessage[]; join: Join }
  /** It waits to take over an avatar from another proxy. */
  | { kind: 'standby'; join: Join; expected: Expected }
  /** With `pipelined`, a `leave` waits for the avatar's earlier requests. */
  | { kind: 'playing'; player: Player; pipelined?: ClientMessage[] }
  | { kind: 'ended'; final: boolean };

type Joining = Extract<Step, { kind: 'joining' }>;

/** The conversation on a connection that carries one avatar at a time, from `join` to `leave`. */
export class PlayerConnection extends Conversation {
  readonly #parts: PlayerConnectionParts;
  readonly #outlet: Outlet;
  #step: Step = { kind: 'vacant' };
  #joinTimer: Timer | undefined;
  #freePingAtMs = 0;

  constructor(parts: PlayerConnectionParts, outlet: Outlet, limiter: RateLimiter) {
    super(parts.counts, limiter);
    this.#parts = parts;
    this.#outlet = outlet;
    this.#awaitJoin();
  }

  /** Whether there is no avatar, and none on its way. */
  get vacant(): boolean {
    return this.#step.kind === 'vacant';
  }

  override get relocatable(): boolean {
    const step = this.#step;
    return step.kind === 'playing' ? step.player.relocatable : 'join' in step && step.join.relocatable === true;
  }

  /** Returns false unless the client is moving now, or can be asked once it has its avatar. */
  override askToMove(): boolean {
    const step = this.#step;
    return step.kind === 'playing'
      ? this.#parts.departures.askToMove(step.player, { draining: true })
      : this.relocatable;
  }

  handle(message: ClientMessage): void {
    const step = this.#step;
    if (step.kind === 'ended') return;
    const refusal =
      'pipelined' in step && step.pipelined
        ? pipeline(step.pipelined, message)
        : this.#act(step.kind === 'playing' ? step.player : undefined, message);
    if (refusal) this.refuse(refusal, message.ref);
  }

  reply(record: Uint8Array): void {
    if (this.#step.kind === 'playing') this.#step.player.reply(record);
    else if (this.#outlet.queuedBytes < this.#parts.settings.maxQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the client does not read its replies');
  }

  end(final: boolean): void {
    const step = this.#step;
    if (step.kind === 'ended') return;
    this.#step = { kind: 'ended', final };
    this.#joinTimer?.cancel();
    if (step.kind === 'standby') step.expected.end();
    if (step.kind === 'playing') this.#parts.players.disconnect(step.player, final || step.pipelined !== undefined);
  }

  #act(player: Player | undefined, message: ClientMessage): Refusal | undefined {
    switch (message.type) {
      case 'join': {
        const refusal =
          !this.vacant || message.roaming ? ALREADY_JOINED : this.limiter.spend(packState(message.state).length);
        if (!refusal) void (message.standby ? this.#standBy(message) : this.#join(message));
        return refusal;
      }
      case 'gateway':
      case 'watch':
        return ALREADY_JOINED;
      case 'ping':
        return this.#ping(message.ref);
    }
    // A step may cross a leave.
    if (!player) return message.type === 'relocate' ? this.#switch(message.step) : NOT_JOINED;
    if (message.type !== 'leave') return this.#parts.requests.play(player, message);
    if (player.held) return this.#leaveWhenIdle(player, message);

    this.#step = { kind: 'vacant' };
    this.#parts.players.disconnect(player, true);
    this.#awaitJoin();
    return this.acknowledge(message.ref);
  }

  #leaveWhenIdle(player: Player, leave: ClientMessage): undefined {
    const pipelined = [leave];
    this.#step = { kind: 'playing', player, pipelined };
    player.onIdle = (): void => {
      player.onIdle = undefined;
      if (this.#step.kind === 'playing') this.#step = { kind: 'playing', player };
      for (const message of pipelined) this.handle(message);
    };
  }

  #ping(ref: Ref | undefined): Refusal | undefined {
    const { clock, settings } = this.#parts;
    const outlet = this.#outlet;
    if (!outlet.times || ref === undefined || outlet.queuedBytes >= settings.maxQueuedBytes)
      return this.limiter.spend(0) ?? this.acknowledge(ref);
    const free = clock.nowMs() >= this.#freePingAtMs;
    if (free) this.#freePingAtMs = clock.nowMs() + FREE_PING_EVERY_MS;
    const refusal = free ? undefined : this.limiter.spend(0);
    // A wait for the tick would make the way back seem longer.
    if (!refusal) outlet.write(timeRecord(ref, clock));
    return refusal;
  }

  async #standBy(join: Join): Promise<void> {
    const { id, arrivals } = this.#parts;
    const joining = this.#startJoining(join);
    const expected = await arrivals.expect(join, this.#outlet);
    if (!('standby' in expected)) return this.#conclude(joining, expected);
    if (this.#step !== joining) return expected.end();
    this.#step = { kind: 'standby', join, expected };
    this.#joinTimer?.cancel();
    this.reply(replyRecord({ type: 'relocate', step: 'ready', proxy: id }));
    for (const message of joining.pipelined) this.handle(message);
  }

  #switch(to: Relocate['step']): undefined {
    const step = this.#step;
    if (step.kind !== 'standby' || to !== 'switch') return;
    const { standby, pass, end } = step.expected;
    const joining = this.#startJoining(step.join);
    const applicant = { outlet: this.#outlet, limiter: this.limiter, standby };
    this.#awaitJoin();
    void this.#parts.admission.admit({ ...step.join, resumeOnly: true }, pass, applicant).then((decision) => {
      end();
      this.#conclude(joining, decision);
    });
  }

  #startJoining(join: Join): Joining {
    this.#outlet.times = join.times;
    this.#outlet.differences = join.differences;
    this.#step = { kind: 'joining', pipelined: [], join };
    return this.#step;
  }

  async #join(join: Join): Promise<void> {
    const joining = this.#startJoining(join);
    const applicant = { outlet: this.#outlet, limiter: this.limiter };
    const decision = await this.#parts.admission.logIn(join, applicant, () => this.#step === joining);
    if (decision) this.#conclude(joining, decision);
  }

  #conclude(joining: Joining, decision: Admitted | Rejection): void {
    const { join } = joining;
    if (this.#step === joining) this.#step = { kind: 'vacant' };
    if ('close' in decision) this.#outlet.close(decision.close, decision.reason);
    else if ('refusal' in decision) this.refuse(decision.refusal, join.ref);
    else this.#welcome(decision, join.ref);
    for (const message of joining.pipelined) this.handle(message);
  }

  #welcome({ player, resume, resumed, refusals }: Admitted, ref: Ref | undefined): void {
    const { players, counts, world, clock } = this.#parts;
    if (this.#step.kind === 'ended') {
      // Only a client that resumed knows the resume, and can come back for the avatar.
      players.disconnect(player, this.#step.final || !resumed);
      return;
    }
    this.#step = { kind: 'playing', player };
    this.#joinTimer?.cancel();
    this.#joinTimer = undefined;
    this.#outlet.write(
      replyRecord({
        type: 'welcome',
        ref,
        id: player.id,
        resume,
        resumed,
        space: player.space,
        world: describeSpace(world(), player.session.space),
        ...askedInWelcome(this.#outlet, clock),
      }),
    );
    counts.joins[`${resumed}`]++;
    for (const refusal of refusals) this.refuse(refusal);
  }

  #awaitJoin(): void {
    const { clock, settings } = this.#parts;
    const { joinTimeoutMs } = settings;
    this.#joinTimer = clock.after(joinTimeoutMs, () =>
      this.#outlet.close(CloseCode.joinTimeout, `no join within ${joinTimeoutMs} ms`),
    );
  }
}
