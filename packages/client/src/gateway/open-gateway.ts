import { checkId, DEFAULT_SPACE, type GatewayMessage, type Position, type ServerMessage } from '@kiwano/protocol';
import { checked, checkedDensity } from '../arguments.ts';
import type { Ending } from '../connection.ts';
import type { Dialer } from '../dialer.ts';
import { AVATAR_EVENTS, Emitter } from '../emitter.ts';
import { farewell } from '../farewell.ts';
import type { Joined } from '../join.ts';
import { Link, unanswered } from '../link.ts';
import { tellNews } from '../news.ts';
import { deleteObject, putObject, type Writer } from '../object-writes.ts';
import { StandingRequest } from '../standing-request.ts';
import type { Area, Neighbor, SpaceOption, World } from '../types.ts';
import { announce, View } from '../view.ts';
import { checkedAnnouncement } from './arguments.ts';
import { GatewayAvatars } from './gateway-avatars.ts';
import { GatewayObjects } from './gateway-objects.ts';
import type { NumberedAvatar } from './numbered-avatar.ts';
import { Outgoing } from './outgoing.ts';
import type { Audience, Gateway, GatewayEvents } from './types.ts';

type Implemented = Gateway<unknown, unknown, Position>;
type Events = GatewayEvents<unknown, unknown, Position>;

/** The `Gateway` that `connectGateway` returns. */
export class OpenGateway implements Implemented {
  /** Keeps Vue from wrapping it in a `Proxy`, behind which private fields throw. */
  readonly __v_skip = true;
  readonly #link: Link;
  readonly #outgoing: Outgoing;
  readonly #avatars: GatewayAvatars;
  readonly #view = new View();
  readonly #events = new Emitter<Events>(...AVATAR_EVENTS, 'remove');
  readonly #density = new StandingRequest((message) => this.#outgoing.request(message as GatewayMessage<Position>));
  readonly #objects = new GatewayObjects(this.#events);
  readonly #writer: Writer = {
    limits: () => this.#link.limits,
    alive: () => !this.#closed,
    ask: (message) => this.#outgoing.request<'ack'>(message),
  };
  #closed: Promise<void> | undefined;

  constructor(dialer: Dialer, first: Joined, reconnectTimeoutMs: number, rules: true | undefined) {
    this.#link = new Link(dialer, first, reconnectTimeoutMs, {
      greeting: () => ({ type: 'gateway', resuming: this.#avatars.size, rules }),
      message: (message: ServerMessage<Position>) => this.#receive(message),
      drop: (ending: Ending) => this.#lose(ending, 'drop'),
      reconnect: () => {
        this.#density.renew();
        this.#avatars.resume();
      },
      end: (ending: Ending) => this.#lose(ending, 'close'),
    });
    this.#outgoing = new Outgoing(this.#link);
    this.#avatars = new GatewayAvatars(this.#outgoing, this.#events);
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get neighbors(): ReadonlyMap<string, Neighbor<unknown, Position>> {
    return this.#view.neighbors;
  }

  get objects(): Implemented['objects'] {
    return this.#objects.in(DEFAULT_SPACE);
  }

  objectsIn(space: string): Implemented['objects'] {
    return this.#objects.in(checked('space', space, checkId));
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  join(options: Parameters<Implemented['join']>[0]): Promise<NumberedAvatar> {
    return this.#avatars.join(options, this.#closed !== undefined);
  }

  async viewers(id: string): Promise<NumberedAvatar[]> {
    const reply = await this.#outgoing.request<'viewers'>({ type: 'viewers', id: checked('id', id, checkId) });
    return this.#avatars.named(reply.avatars);
  }

  putObject(object: Parameters<Implemented['putObject']>[0]): Promise<number> {
    return putObject(this.#writer, object, true);
  }

  deleteObject(object: { id: string; version: number }): Promise<number> {
    return deleteObject(this.#writer, object);
  }

  async announce(data: unknown, audience: Audience = {}): Promise<void> {
    await this.#outgoing.request(checkedAnnouncement(data, audience, this.#link.limits));
  }

  watchDensity(area: Area<Position> | null, options?: SpaceOption): void {
    this.#density.set(checkedDensity(area, options, this.#link.limits));
  }

  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void {
    return this.#events.on(event, listener);
  }

  close(): Promise<void> {
    this.#closed ??= farewell(this.#link, this, (close) => {
      // The answer to the ping shows that all before it was read, but a shard's answers can come later.
      void Promise.allSettled([this.#outgoing.request({ type: 'ping' }), this.#outgoing.settled()]).then(close);
    });
    return this.#closed;
  }

  #receive(message: ServerMessage<Position>): void {
    if (message.type === 'update') {
      announce(this.#view.apply(message), this.#events);
      this.#objects.apply(message);
      this.#events.emit('update', { time: message.time });
    }
    if (message.type === 'spaceObjects') this.#objects.applyToSpace(message);
    tellNews(message, this.#events);
    this.#avatars.receive(message);
  }

  #lose(ending: Ending, event: 'drop' | 'close'): void {
    const error = unanswered(ending);
    this.#avatars.detach();
    this.#density.stop();
    this.#outgoing.abandon(error);
    if (ending.error) this.#events.emit('error', ending.error);
    if (event === 'close') {
      this.#closed ??= Promise.resolve();
      this.#avatars.end(error);
      announce(this.#view.clear(), this.#events);
      this.#objects.clear();
    }
    this.#events.emit(event, { code: ending.code, reason: ending.reason });
  }
}
