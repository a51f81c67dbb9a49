import { checkId, type GatewayMessage, type Position, type ServerMessage } from '@kiwano/protocol';
import { checked, checkedDensity } from '../arguments.ts';
import type { Ending } from '../connection.ts';
import type { Dialer } from '../dialer.ts';
import { AVATAR_EVENTS, Emitter } from '../emitter.ts';
import { farewell } from '../farewell.ts';
import type { Joined } from '../join.ts';
import { Link, unanswered } from '../link.ts';
import { tellNews } from '../news.ts';
import { deleteObject, putObject, type Writer } from '../object-writes.ts';
import { ObjectView } from '../objects.ts';
import { StandingRequest } from '../standing-request.ts';
import type { Area, Neighbor, World } from '../types.ts';
import { announce, View } from '../view.ts';
import type { CarriedAvatar } from './carried-avatar.ts';
import { Crew } from './crew.ts';
import { Outgoing } from './outgoing.ts';
import type { Gateway, GatewayEvents } from './types.ts';

type Implemented = Gateway<unknown, unknown, Position>;
type Events = GatewayEvents<unknown, unknown, Position>;

/** The `Gateway` that `connectGateway` returns. */
export class OpenGateway implements Implemented {
  /** Keeps Vue from wrapping it in a `Proxy`, behind which private fields throw. */
  readonly __v_skip = true;
  readonly #link: Link;
  readonly #outgoing: Outgoing;
  readonly #crew: Crew;
  readonly #view = new View();
  readonly #events = new Emitter<Events>(...AVATAR_EVENTS, 'remove');
  readonly #density = new StandingRequest((message) => this.#outgoing.request(message as GatewayMessage<Position>));
  readonly #objects = new ObjectView(this.#events);
  readonly #writer: Writer = {
    limits: () => this.#link.limits,
    alive: () => !this.#closed,
    ask: (message) => this.#outgoing.request<'ack'>(message),
  };
  #closed: Promise<void> | undefined;

  constructor(dialer: Dialer, first: Joined, reconnectTimeoutMs: number) {
    this.#link = new Link(dialer, first, reconnectTimeoutMs, {
      greeting: () => ({ type: 'gateway', resuming: this.#crew.size }),
      message: (message: ServerMessage<Position>) => this.#receive(message),
      drop: (ending: Ending) => this.#lose(ending, 'drop'),
      reconnect: () => {
        this.#density.renew();
        this.#crew.resume();
      },
      end: (ending: Ending) => this.#lose(ending, 'close'),
    });
    this.#outgoing = new Outgoing(this.#link);
    this.#crew = new Crew(this.#outgoing, this.#events);
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get neighbors(): ReadonlyMap<string, Neighbor<unknown, Position>> {
    return this.#view.neighbors;
  }

  get objects(): Implemented['objects'] {
    return this.#objects.objects;
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  join(options: Parameters<Implemented['join']>[0]): Promise<CarriedAvatar> {
    return this.#crew.join(options, this.#closed !== undefined);
  }

  async viewers(id: string): Promise<CarriedAvatar[]> {
    const reply = await this.#outgoing.request<'viewers'>({ type: 'viewers', id: checked('id', id, checkId) });
    return this.#crew.named(reply.avatars);
  }

  putObject(object: Parameters<Implemented['putObject']>[0]): Promise<number> {
    return putObject(this.#writer, object, true);
  }

  deleteObject(object: { id: string; version: number }): Promise<number> {
    return deleteObject(this.#writer, object);
  }

  watchDensity(area: Area<Position> | null): void {
    this.#density.set(checkedDensity(area, this.#link.limits));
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
    tellNews(message, this.#events);
    this.#crew.receive(message);
  }

  #lose(ending: Ending, event: 'drop' | 'close'): void {
    const error = unanswered(ending);
    this.#crew.unseat();
    this.#density.stop();
    this.#outgoing.abandon(error);
    if (ending.error) this.#events.emit('error', ending.error);
    if (event === 'close') {
      this.#closed ??= Promise.resolve();
      this.#crew.end(error);
      announce(this.#view.clear(), this.#events);
      this.#objects.clear();
    }
    this.#events.emit(event, { code: ending.code, reason: ending.reason });
  }
}
