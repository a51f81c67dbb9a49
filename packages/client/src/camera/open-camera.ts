import { type ClientMessage, DEFAULT_SPACE, type Position, type ServerMessage, type Update } from '@kiwano/protocol';
import { checkedArea, checkedDensity, checkedOptions, checkedSpace } from '../arguments.ts';
import type { Ending } from '../connection.ts';
import type { Dialer } from '../dialer.ts';
import { Emitter } from '../emitter.ts';
import { KiwanoError } from '../error.ts';
import { type Joined, serverError } from '../join.ts';
import { Link, unanswered } from '../link.ts';
import { createRequests } from '../requests.ts';
import { Smoother } from '../smoother.ts';
import { StandingRequest } from '../standing-request.ts';
import type { Area, Neighbor, Pose, SmoothOptions, SpaceOption, World } from '../types.ts';
import { announce, View } from '../view.ts';
import type { Camera, CameraEvents } from './types.ts';

type Events = CameraEvents<unknown, Position>;

/** The `Camera` that `watch` returns. */
export class OpenCamera implements Camera<unknown, Position> {
  /** Keeps Vue from wrapping it in a `Proxy`, behind which private fields throw. */
  readonly __v_skip = true;
  readonly #link: Link;
  readonly #view = new View();
  readonly #smoother = new Smoother();
  readonly #events = new Emitter<Events>('sample', 'actors');
  readonly #requests = createRequests((message) => this.#link.send(message));
  readonly #aim = new StandingRequest((message) => this.#ask(message));
  readonly #density = new StandingRequest((message) => this.#ask(message));
  #area: Area<Position>;
  /** The space that was last asked for, and the last that the server has granted. */
  #space: string | undefined;
  #granted: string | undefined;
  #share = 1;
  /** Whether the share is that of an earlier connection. A new one tells of it only if it samples. */
  #shareIsOld = false;
  #closed: Promise<void> | undefined;

  constructor(
    dialer: Dialer,
    first: Joined,
    reconnectTimeoutMs: number,
    { area, actors, space }: { area: Area<Position>; actors?: true; space?: string },
  ) {
    this.#area = area;
    this.#space = this.#granted = space;
    this.#link = new Link(dialer, first, reconnectTimeoutMs, {
      // A greeting that names a forbidden space would end the camera.
      greeting: () => ({ type: 'watch', area: this.#area, actors, space: this.#granted, relocatable: true }),
      message: (message: ServerMessage<Position>) => this.#receive(message),
      drop: (ending: Ending) => this.#lose(ending, 'drop'),
      reconnect: () => {
        this.#renew();
        this.#events.emit('reconnect', undefined);
      },
      relocated: () => this.#renew(),
      end: (ending: Ending) => this.#lose(ending, 'close'),
    });
  }

  get avatars(): ReadonlyMap<string, Neighbor<unknown, Position>> {
    return this.#view.neighbors;
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get space(): string {
    return this.#granted ?? this.#link.welcome.space ?? DEFAULT_SPACE;
  }

  get share(): number {
    return this.#share;
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  move(area: Area<Position>, options: SpaceOption = {}): void {
    const space = checkedSpace(checkedOptions(options, 'space').space) ?? this.#space;
    const changesSpace = space !== this.#space;
    this.#area = checkedArea(area, this.#link.limits);
    this.#space = space;
    this.#aim.set({ type: 'watch', area: this.#area, space });
    if (changesSpace) this.#density.renew();
  }

  watchDensity(area: Area<Position> | null, options?: SpaceOption): void {
    this.#density.set(checkedDensity(area, options, this.#link.limits));
  }

  smoothed(avatar: Neighbor<unknown, Position>, options?: SmoothOptions): Pose<Position> {
    const nowMs = performance.now();
    return this.#smoother.trackOf(this.#view.original(avatar), nowMs).poseAt(nowMs, options?.fullTurn);
  }

  on<Name extends keyof Events>(event: Name, listener: (payload: Events[Name]) => void): () => void {
    return this.#events.on(event, listener);
  }

  close(): Promise<void> {
    this.#closed ??= new Promise((resolve) => {
      this.on('close', () => resolve());
      // The caller may be a listener, whose update must finish before the end is told.
      queueMicrotask(() => this.#link.close());
    });
    return this.#closed;
  }

  /** For a new connection. */
  #renew(): void {
    this.#shareIsOld = this.#share < 1;
    this.#aim.renew();
    this.#density.renew();
  }

  async #ask(message: ClientMessage<Position>): Promise<void> {
    if (this.#link.up) await this.#requests.start(message, undefined, (reply) => this.#answered(message, reply));
  }

  #answered(message: ClientMessage<Position>, reply: unknown): void {
    if (message.type !== 'watch') return;
    if (!(reply instanceof KiwanoError)) this.#granted = message.space ?? this.#granted;
    else if (reply.code === 'forbidden' && message.space === this.#space && this.#space !== this.#granted) {
      // Or every later move would name that space, and be refused too.
      this.#space = this.#granted;
      this.move(this.#area);
    }
  }

  #receive(message: ServerMessage<Position>): void {
    if (message.type === 'update') {
      this.#update(message);
    } else if (message.type === 'sample') {
      this.#sample(message.share, message.total);
    } else if (message.type === 'density' || message.type === 'actors') {
      const { type, ...payload } = message;
      this.#events.emit(type, payload);
    } else if (message.type === 'ack') {
      this.#requests.settle(message.ref, message);
    } else if (message.type === 'error') {
      const error = serverError(message);
      this.#requests.settle(message.ref, error);
      // Moving too often is no mistake, since the last area is sent again.
      if (error.code !== 'rate_limited') this.#events.emit('error', error);
    }
  }

  #update(update: Update<Position>): void {
    const changes = this.#view.apply(update);
    this.#smoother.update(update, changes.move, { tickHz: this.world.tickHz }, performance.now());
    if (update.reset) this.#requests.doubt();
    if (this.#shareIsOld) this.#sample(1, this.avatars.size);
    announce(changes, this.#events);
    this.#events.emit('update', { time: update.time });
  }

  #sample(share: number, total: number): void {
    this.#share = share;
    this.#shareIsOld = false;
    this.#events.emit('sample', { share, total });
  }

  #lose(ending: Ending, event: 'drop' | 'close'): void {
    const { code, reason, error } = ending;
    this.#aim.stop();
    this.#density.stop();
    this.#requests.rejectAll(unanswered(ending));
    if (event === 'close') this.#closed ??= Promise.resolve();
    if (error) this.#events.emit('error', error);
    if (event === 'close') announce(this.#view.clear(), this.#events);
    this.#events.emit(event, { code, reason });
  }
}
