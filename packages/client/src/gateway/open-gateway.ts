import {
  checkGroups,
  checkId,
  checkState,
  type GatewayMessage,
  type Position,
  type ServerMessage,
} from '@kiwano/protocol';
import { checked, checkedDensity, checkedFeatured, checkedPose, snapshot } from '../arguments.ts';
import type { Ending } from '../connection.ts';
import type { Dialer } from '../dialer.ts';
import { AVATAR_EVENTS, Emitter } from '../emitter.ts';
import { KiwanoError } from '../error.ts';
import { type Joined, serverError } from '../join.ts';
import { LEAVE_TIMEOUT_MS } from '../joined-avatar.ts';
import { Link, unanswered } from '../link.ts';
import { retryDelayMs } from '../retry.ts';
import { StandingRequest } from '../standing-request.ts';
import type { Area, Neighbor, World } from '../types.ts';
import { announce, View } from '../view.ts';
import { Boarding } from './boarding.ts';
import { CarriedAvatar, type Carrier } from './carried-avatar.ts';
import { Outgoing } from './outgoing.ts';
import type { Gateway, GatewayEvents } from './types.ts';

type Implemented = Gateway<unknown, unknown, Position>;
type Events = GatewayEvents<unknown, unknown, Position>;

/** The `Gateway` that `connectGateway` returns. */
export class OpenGateway implements Implemented {
  readonly #link: Link;
  readonly #outgoing: Outgoing;
  readonly #boarding: Boarding;
  readonly #view = new View();
  readonly #events = new Emitter<Events>(...AVATAR_EVENTS, 'remove');
  readonly #density = new StandingRequest((message) => this.#outgoing.request(message as GatewayMessage<Position>));
  readonly #carrier: Carrier = {
    forget: ({ number }: CarriedAvatar) => this.#avatars.delete(number),
    tell: (avatar: CarriedAvatar, change: Omit<Events['presence'], 'avatar'>) =>
      this.#events.emit('presence', { ...change, avatar }),
  };
  /** Numbers are not used again, so a late message cannot reach a newcomer. */
  readonly #avatars = new Map<number | undefined, CarriedAvatar>();
  #lastNumber = 0;
  /** Present from a new connection until all avatars are back. */
  #return: { resumed: boolean } | undefined;
  #closed: Promise<void> | undefined;

  constructor(dialer: Dialer, first: Joined, reconnectTimeoutMs: number) {
    this.#link = new Link(dialer, first, reconnectTimeoutMs, {
      greeting: () => ({ type: 'gateway', resuming: this.#avatars.size }),
      message: (message: ServerMessage<Position>) => this.#receive(message),
      drop: (ending: Ending) => this.#lose(ending, 'drop'),
      reconnect: () => {
        this.#return = { resumed: true };
        this.#boarding.restart(this.#avatars.values());
        this.#density.renew();
        this.#noteReturn();
      },
      end: (ending: Ending) => this.#lose(ending, 'close'),
    });
    this.#outgoing = new Outgoing(this.#link);
    this.#boarding = new Boarding(this.#outgoing);
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get neighbors(): ReadonlyMap<string, Neighbor<unknown, Position>> {
    return this.#view.neighbors;
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  join(options: Parameters<Implemented['join']>[0]): Promise<CarriedAvatar> {
    return new Promise((resolve, reject) => {
      const pose = checkedPose(options, this.#link.limits);
      const id = checked('id', options.id, checkId);
      const state = snapshot(checked('state', options.state ?? null, checkState, this.#outgoing.limits));
      const groups = options.groups === undefined ? undefined : [...checked('groups', options.groups, checkGroups)];
      const standing = { featured: checkedFeatured(options), groups };
      if (this.#closed) throw new KiwanoError('closed', 'the gateway is closed');
      const number = ++this.#lastNumber;
      const avatar = new CarriedAvatar(number, { id, pose, state, standing }, this.#outgoing, this.#carrier);
      avatar.arrival = { resolve, reject };
      this.#avatars.set(number, avatar);
      this.#boarding.add(avatar);
    });
  }

  async viewers(id: string): Promise<CarriedAvatar[]> {
    const reply = await this.#outgoing.request<'viewers'>({ type: 'viewers', id: checked('id', id, checkId) });
    return this.#named(reply.avatars);
  }

  watchDensity(area: Area<Position> | null): void {
    this.#density.set(checkedDensity(area, this.#link.limits));
  }

  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void {
    return this.#events.on(event, listener);
  }

  close(): Promise<void> {
    this.#closed ??= new Promise((resolve) => {
      const close = (): void => this.#link.close();
      const timer = setTimeout(close, LEAVE_TIMEOUT_MS);
      this.on('close', () => {
        clearTimeout(timer);
        resolve();
      });
      this.#link.stopReconnecting();
      // The answer shows that all that was sent before has been read.
      this.#outgoing.request({ type: 'ping' }).then(close, close);
    });
    return this.#closed;
  }

  #named(numbers: number[] = []): CarriedAvatar[] {
    return numbers.flatMap((number) => this.#avatars.get(number) ?? []);
  }

  #receive(message: ServerMessage<Position>): void {
    const avatar = 'avatar' in message ? this.#avatars.get(message.avatar) : undefined;
    if (message.type === 'update') {
      announce(this.#view.apply(message), this.#events);
      this.#events.emit('update', { time: message.time });
    } else if (message.type === 'message') {
      const to = this.#named(message.to);
      const { from, data, group } = message;
      if (to.length > 0)
        this.#events.emit('message', group === undefined ? { from, data, to } : { from, data, group, to });
    } else if (message.type === 'presence') {
      avatar?.subscriptions?.receive(message);
    } else if (message.type === 'density') {
      const { type: _, ...grid } = message;
      this.#events.emit('density', grid);
    } else if (message.type === 'announcement') {
      this.#events.emit('announcement', { data: message.data });
    } else if (message.type === 'error') {
      this.#refused(message, avatar);
    } else if (message.type === 'joined' && avatar) {
      if (this.#return && avatar.resume && !message.resumed) this.#return.resumed = false;
      this.#boarding.answered(avatar);
      avatar.joined(message.resume);
    } else if (message.type === 'removed' && avatar) {
      this.#boarding.answered(avatar);
      avatar.end(new KiwanoError('closed', message.reason));
      if (!avatar.arrival && !avatar.leaving)
        this.#events.emit('remove', { avatar, code: message.code, reason: message.reason });
    } else if (message.type === 'teleport' && avatar) {
      const { type: _, avatar: __, ...pose } = message;
      // The server ignores moves until this one confirms the teleport, so it must not merge with the next.
      avatar.appearance.move(pose);
      this.#outgoing.flush();
      this.#events.emit('teleport', { ...pose, avatar });
    } else if ('ref' in message) this.#outgoing.settle(message.ref, message);
    this.#noteReturn();
  }

  #refused(refusal: Extract<ServerMessage<Position>, { type: 'error' }>, avatar: CarriedAvatar | undefined): void {
    const { code, ref, retryAfterMs } = refusal;
    const error = serverError(avatar ? { ...refusal, message: `${avatar.id}: ${refusal.message}` } : refusal);
    if (avatar && this.#boarding.answered(avatar)) {
      if (avatar.arrival) {
        avatar.end(error);
        return;
      }
      this.#boarding.retry(avatar, retryDelayMs(1, retryAfterMs ?? 1000, Math.random()));
    }
    // Of the messages without a ref, only a state can be over the rate.
    if (code === 'rate_limited' && ref === undefined) avatar?.appearance.retryState(retryAfterMs ?? 0);
    this.#outgoing.settle(ref, error);
    // A move may cross the news that its avatar is gone.
    if (avatar || refusal.avatar === undefined)
      this.#events.emit('error', Object.assign(error, { avatarId: avatar?.id }));
  }

  #noteReturn(): void {
    const event = this.#return;
    if (!event || !this.#boarding.done) return;
    this.#return = undefined;
    this.#events.emit('reconnect', event);
  }

  #lose(ending: Ending, event: 'drop' | 'close'): void {
    const error = unanswered(ending);
    this.#return = undefined;
    this.#boarding.stop();
    this.#density.stop();
    this.#outgoing.abandon(error);
    for (const avatar of this.#avatars.values()) avatar.seated = false;
    if (ending.error) this.#events.emit('error', ending.error);
    if (event === 'close') {
      this.#closed ??= Promise.resolve();
      for (const avatar of this.#avatars.values()) avatar.end(error);
      announce(this.#view.clear(), this.#events);
    }
    this.#events.emit(event, { code: ending.code, reason: ending.reason });
  }
}
