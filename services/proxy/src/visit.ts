import { type Area, type ClientMessage, CloseCode, type Ref, type Refusal, replyRecord } from '@kiwano/protocol';
import type { Onlooker, Outlet } from '@kiwano/relay';
import { type Admitted, type Join, packState } from './admission.ts';
import type { Allowance } from './allowance.ts';
import { logIn } from './log-in.ts';
import { askDensity } from './lookout/density.ts';
import { pipeline } from './pipeline.ts';
import { play } from './play.ts';
import type { Player } from './roster.ts';
import type { Venue } from './venue.ts';

const NOT_JOINED: Refusal = { code: 'not_joined', message: 'send join first' };
const ALREADY_JOINED: Refusal = { code: 'already_joined', message: 'this connection has an avatar: leave first' };

/** The conversation on a connection that carries one avatar at a time, from `join` to `leave`. */
export class Visit {
  readonly #venue: Venue;
  readonly #outlet: Outlet;
  readonly #allowance: Allowance;
  #player: Player | undefined;
  #onlooker: Onlooker | undefined;
  /** Present while a join is being decided. */
  #pipelined: ClientMessage[] | undefined;
  #joinTimer: NodeJS.Timeout | undefined;
  #ended: 'for good' | 'for now' | undefined;

  constructor(venue: Venue, outlet: Outlet, allowance: Allowance) {
    this.#venue = venue;
    this.#outlet = outlet;
    this.#allowance = allowance;
    this.#awaitJoin();
  }

  /** Whether there is no avatar, and none on its way. */
  get vacant(): boolean {
    return !this.#player && !this.#pipelined;
  }

  handle(message: ClientMessage): void {
    const refusal = this.#pipelined ? pipeline(this.#pipelined, message) : this.#act(message);
    if (refusal) this.refuse(refusal, message.ref);
  }

  refuse(refusal: Refusal, ref?: Ref): void {
    this.#venue.metrics.refusals.inc({ code: refusal.code });
    this.#reply(replyRecord({ type: 'error', ref, ...refusal }));
  }

  /** The connection is over. Unless that is `final`, the avatar stays for the grace period. */
  end(final: boolean): void {
    this.#ended ??= final ? 'for good' : 'for now';
    clearTimeout(this.#joinTimer);
    this.#letGo(final);
  }

  #act(message: ClientMessage): Refusal | undefined {
    if (message.type === 'join') {
      const refusal =
        this.#player || message.roaming ? ALREADY_JOINED : this.#allowance.spend(packState(message.state).length);
      if (!refusal) void this.#join(message);
      return refusal;
    }
    if (message.type === 'gateway' || message.type === 'watch') return ALREADY_JOINED;
    if (message.type === 'ping') return this.#allowance.spend(0) ?? this.#acknowledge(message.ref);
    if (!this.#player) return NOT_JOINED;
    if (message.type === 'density')
      return this.#askDensity(this.#player, message.area) ?? this.#acknowledge(message.ref);
    if (message.type !== 'leave') return play(this.#venue, this.#player, this.#allowance, message);
    this.#letGo(true);
    this.#awaitJoin();
    return this.#acknowledge(message.ref);
  }

  #askDensity({ session }: Player, area: Area | null): Refusal | undefined {
    this.#onlooker ??= { eye: session, show: (record: Uint8Array) => this.#reply(record) };
    return askDensity(this.#venue, this.#onlooker, this.#allowance, area);
  }

  async #join(join: Join): Promise<void> {
    const pipelined: ClientMessage[] = [];
    this.#pipelined = pipelined;
    const decision = await logIn(this.#venue, join, this.#outlet, () => !this.#ended);
    this.#pipelined = undefined;
    if (!decision) return;
    if ('close' in decision) this.#outlet.close(decision.close, decision.reason);
    else if ('refusal' in decision) this.refuse(decision.refusal, join.ref);
    else this.#welcome(decision, join.ref);
    for (const message of pipelined) if (!this.#ended) this.handle(message);
  }

  #welcome({ player, resume, resumed, tooFast }: Admitted, ref: Ref | undefined): void {
    this.#player = player;
    if (this.#ended) {
      // Only a client that resumed knows the resume, and can come back for the avatar.
      this.#letGo(this.#ended === 'for good' || !resumed);
      return;
    }
    clearTimeout(this.#joinTimer);
    this.#joinTimer = undefined;
    const { id } = player.session;
    this.#outlet.write(replyRecord({ type: 'welcome', ref, id, resume, resumed, world: this.#venue.world() }));
    this.#venue.metrics.joins.inc({ resumed: String(resumed) });
    if (tooFast) this.refuse(tooFast);
  }

  #letGo(final: boolean): void {
    const session = this.#player?.session;
    if (this.#onlooker) this.#venue.lookout.farCrowd.end(this.#onlooker);
    this.#player = this.#onlooker = undefined;
    if (session && final) this.#venue.relay.leave(session);
    else if (session) this.#venue.relay.detach(session);
  }

  #awaitJoin(): void {
    const { joinTimeoutMs } = this.#venue.settings;
    const close = (): void => this.#outlet.close(CloseCode.joinTimeout, `no join within ${joinTimeoutMs} ms`);
    this.#joinTimer = setTimeout(close, joinTimeoutMs);
  }

  #acknowledge(ref: Ref | undefined): undefined {
    if (ref !== undefined) this.#reply(replyRecord({ type: 'ack', ref }));
  }

  #reply(record: Uint8Array): void {
    if (this.#player) this.#venue.relay.reply(this.#player.session, record);
    else if (this.#outlet.queuedBytes < this.#venue.settings.maxQueuedBytes) this.#outlet.write(record);
    else this.#outlet.close(CloseCode.tooSlow, 'the client does not read its replies');
  }
}
