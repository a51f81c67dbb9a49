import { type ClientMessage, checkState, type Position, type ServerMessage, type Update } from '@kiwano/protocol';
import { Appearance } from './appearance.ts';
import { checked, checkedDensity, checkedPose, checkedSend, type Standing, snapshot } from './arguments.ts';
import type { Ending } from './connection.ts';
import type { Dialer } from './dialer.ts';
import { Duties } from './duties.ts';
import type { Duty, DutyOptions } from './duty-types.ts';
import { AVATAR_EVENTS, Emitter } from './emitter.ts';
import { KiwanoError } from './error.ts';
import { farewell } from './farewell.ts';
import { type Joined, serverError, type Welcome } from './join.ts';
import { Link, unanswered } from './link.ts';
import { letterOf, tellNews } from './news.ts';
import { deleteObject, putObject, type Writer } from './object-writes.ts';
import { ObjectView } from './objects.ts';
import { Presence } from './presence.ts';
import { type Ack, Requests } from './requests.ts';
import { Smoother } from './smoother.ts';
import { StandingRequest } from './standing-request.ts';
import type {
  Area,
  Avatar,
  AvatarEvents,
  Neighbor,
  ObjectPut,
  Pose,
  SendOptions,
  World,
  WorldObject,
} from './types.ts';
import { announce, View } from './view.ts';

type Events = AvatarEvents<unknown, unknown, Position>;

/** The `Avatar` that `connect` returns. It owns the view and the listeners, and the link only feeds them. */
export class JoinedAvatar implements Avatar<unknown, unknown, Position> {
  readonly id: string;
  readonly #link: Link;
  readonly #appearance: Appearance;
  readonly #requests: Requests;
  readonly #view = new View();
  readonly #events = new Emitter<Events>(...AVATAR_EVENTS, 'roam');
  readonly #presence = new Presence(
    (message) => this.#ask(message),
    (change) => this.#events.emit('presence', change),
  );
  readonly #density = new StandingRequest((message) => this.#ask(message));
  readonly #objects = new ObjectView(this.#events);
  readonly #writer: Writer = {
    limits: () => this.#link.limits,
    alive: () => this.#phase === 'joined',
    ask: (message, sendByMs) => this.#request(message, sendByMs),
  };
  readonly #duties: Duties;
  #smoother: Smoother | undefined;
  #phase: 'joined' | 'leaving' | 'closed' = 'joined';
  #left = Promise.resolve();

  constructor(
    dialer: Dialer,
    first: Joined,
    start: { pose: Pose<Position>; state: unknown; standing: Standing; reconnectTimeoutMs: number },
  ) {
    this.id = first.welcome.id;
    this.#duties = new Duties({
      ...this.#writer,
      id: this.id,
      ask: (message) => this.#request(message),
      emit: (name, payload) => this.#events.emit(name, payload as never),
    });
    this.#requests = new Requests((message) => this.#link.send(message));
    // Before its first view, a new or resumed avatar has nobody to send to.
    this.#requests.hold();
    // A game loop may run a frame past the end, which is no mistake of its own.
    this.#appearance = new Appearance(start.pose, start.state, (message) => {
      if (this.#phase === 'joined') this.#link.send(message);
    });
    this.#link = new Link(dialer, first, start.reconnectTimeoutMs, {
      greeting: ({ id, resume }: Welcome) => ({
        type: 'join',
        id,
        resume,
        ...start.standing,
        ...this.#appearance.forJoin(),
      }),
      message: (message: ServerMessage<Position>) => this.#receive(message),
      drop: (ending: Ending) => this.#drop(ending),
      reconnect: (welcome: Welcome) => this.#reconnect(welcome),
      end: (ending: Ending) => this.#end(ending),
    });
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get neighbors(): ReadonlyMap<string, Neighbor<unknown, Position>> {
    return this.#view.neighbors;
  }

  get objects(): ReadonlyMap<string, WorldObject<unknown, Position>> {
    return this.#objects.objects;
  }

  get duties(): ReadonlyMap<string, Duty> {
    return this.#duties.byId;
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  move(pose: Pose<Position>): void {
    this.#appearance.move(checkedPose(pose, this.#link.limits));
  }

  setState(state: unknown): void {
    this.#appearance.setState(snapshot(checked('state', state, checkState, this.#link.limits)));
  }

  send(data: unknown, options: SendOptions<Position> = {}): Promise<void> {
    const reply = this.#request(checkedSend(data, options, this.#link.limits)).then(() => {});
    // Marks a rejection as handled for those who ignore the promise. Those who await it still get it.
    reply.catch(() => {});
    return reply;
  }

  presence(group: string): Promise<ReadonlySet<string>> {
    return this.#presence.of(group);
  }

  putObject(object: ObjectPut<unknown, Position>): Promise<number> {
    return putObject(this.#writer, object);
  }

  deleteObject(object: { id: string; version: number }): Promise<number> {
    return deleteObject(this.#writer, object);
  }

  requestArbiter(others: readonly string[], options?: DutyOptions): Promise<Duty> {
    return this.#duties.request(others, options);
  }

  watchDensity(area: Area<Position> | null): void {
    this.#density.set(checkedDensity(area, this.#link.limits));
  }

  smoothed(neighbor: Neighbor<unknown, Position>): Pose<Position> {
    this.#smoother ??= new Smoother();
    return this.#smoother.at(neighbor, performance.now());
  }

  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void {
    return this.#events.on(event, listener);
  }

  leave(): Promise<void> {
    if (this.#phase !== 'joined') return this.#left;
    this.#phase = 'leaving';
    // Waiting for the answer lets earlier sends get theirs, and frees the id before the caller goes on.
    this.#left = farewell(this.#link, this, () => {
      this.#requests.release();
      return this.#requests.start({ type: 'leave' });
    });
    return this.#left;
  }

  #request(message: ClientMessage<Position>, sendByMs?: number): Promise<Ack> {
    if (this.#phase === 'joined') return this.#requests.start(message, sendByMs);
    return Promise.reject(new KiwanoError('closed', 'the avatar is no longer in the world'));
  }

  async #ask(message: ClientMessage<Position>): Promise<void> {
    if (this.#link.up && this.#phase === 'joined') await this.#requests.start(message);
  }

  #receive(message: ServerMessage<Position>): void {
    if (this.#phase === 'closed') return;
    if (message.type === 'ack') {
      this.#requests.settle(message.ref, message);
    } else if (message.type === 'error') {
      const error = serverError(message);
      // Of the messages without a ref, only a state can be over the rate.
      if (message.code === 'rate_limited' && message.ref === undefined && message.retryAfterMs !== undefined)
        this.#appearance.retryState(message.retryAfterMs);
      this.#requests.settle(message.ref, error);
      // Losing a race is part of a game, and the writer's promise tells of it.
      if (message.code !== 'conflict') this.#events.emit('error', error);
    } else if (this.#phase === 'joined') {
      this.#hear(message);
    }
  }

  #hear(message: ServerMessage<Position>): void {
    if (message.type === 'update') {
      this.#update(message);
    } else if (message.type === 'message') {
      this.#events.emit('message', letterOf(message));
    } else if (message.type === 'presence') {
      this.#presence.receive(message);
    } else if (message.type === 'teleport') {
      const { type: _, ...pose } = message;
      // The server ignores moves until this one confirms the teleport.
      this.#appearance.move(pose);
      this.#events.emit('teleport', pose);
    } else if (message.type === 'arbiter.roam') {
      const { type: _, ...position } = message;
      this.#events.emit('roam', position);
    } else {
      tellNews(message, this.#events);
      this.#duties.receive(message);
    }
  }

  #update(update: Update<Position>): void {
    const changes = this.#view.apply(update);
    if (this.#smoother) for (const moved of changes.move) this.#smoother.moved(moved, this.world, performance.now());
    if (update.reset) {
      this.#requests.doubt();
      this.#requests.release();
    }
    announce(changes, this.#events);
    this.#objects.apply(update);
    this.#events.emit('update', { time: update.time });
  }

  #drop(ending: Ending): void {
    this.#requests.hold(unanswered(ending));
    if (ending.error) this.#events.emit('error', ending.error);
    this.#events.emit('drop', { code: ending.code, reason: ending.reason });
  }

  #reconnect({ resumed }: Welcome): void {
    this.#appearance.catchUp();
    if (!resumed) this.#requests.rejectAll(new KiwanoError('closed', 'the avatar was away too long to be resumed'));
    if (!resumed) this.#duties.keepOnly([]);
    this.#presence.renew();
    this.#density.renew();
    this.#events.emit('reconnect', { resumed });
  }

  #end(ending: Ending): void {
    this.#phase = 'closed';
    this.#appearance.stop();
    this.#density.stop();
    this.#requests.rejectAll(unanswered(ending));
    if (ending.error) this.#events.emit('error', ending.error);
    announce(this.#view.clear(), this.#events);
    this.#objects.clear();
    this.#duties.keepOnly([]);
    this.#presence.end(unanswered(ending));
    this.#events.emit('close', { code: ending.code, reason: ending.reason });
  }
}
