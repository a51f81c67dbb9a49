import { checkState, type Limits, limitsOf, type ServerMessage, type Update } from '@kiwano/protocol';
import { Appearance } from './appearance.ts';
import { checked, checkedPose, checkedSend, snapshot } from './arguments.ts';
import type { Ending } from './connection.ts';
import type { Dialer } from './dialer.ts';
import { Emitter } from './emitter.ts';
import { KiwanoError } from './error.ts';
import { type Joined, serverError, type Welcome } from './join.ts';
import { Link } from './link.ts';
import { Requests } from './requests.ts';
import { Smoother } from './smoother.ts';
import type { Avatar, AvatarEvents, Neighbor, Pose, World } from './types.ts';
import { CHANGE_ORDER, type Changes, View } from './view.ts';

/** Closing removes the avatar too, so a server that does not answer `leave` is not worth a long wait. */
export const LEAVE_TIMEOUT_MS = 2000;

export const unanswered = ({ code }: Ending): KiwanoError =>
  new KiwanoError('closed', `the connection ended before the answer (close code ${code})`);

/** The `Avatar` that `connect` returns. It owns the view and the listeners, and the link only feeds them. */
export class JoinedAvatar<State, Message> implements Avatar<State, Message> {
  readonly id: string;
  readonly #link: Link;
  readonly #appearance: Appearance;
  readonly #requests: Requests;
  readonly #view = new View();
  readonly #events = new Emitter<AvatarEvents<State, Message>>();
  #smoother: Smoother | undefined;
  #limits: Limits;
  #phase: 'joined' | 'leaving' | 'closed' = 'joined';
  #left: Promise<void> | undefined;

  constructor(dialer: Dialer, first: Joined, start: { pose: Pose; state: unknown; reconnectTimeoutMs: number }) {
    this.id = first.welcome.id;
    this.#limits = limitsOf(first.welcome.world);
    this.#requests = new Requests((message) => this.#link.send(message));
    // Before its first view, a new or resumed avatar has nobody to send to.
    this.#requests.hold();
    // A game loop may run a frame past the end, which is no mistake of its own.
    this.#appearance = new Appearance(start.pose, start.state, (message) => {
      if (this.#phase === 'joined') this.#link.send(message);
    });
    this.#link = new Link(dialer, first, start.reconnectTimeoutMs, {
      greeting: ({ id, resume }: Welcome) => ({ type: 'join', id, resume, ...this.#appearance.forJoin() }),
      message: (message: ServerMessage) => this.#receive(message),
      drop: (ending: Ending) => this.#drop(ending),
      reconnect: (welcome: Welcome) => this.#reconnect(welcome),
      end: (ending: Ending) => this.#end(ending),
    });
  }

  get world(): World {
    return this.#link.welcome.world;
  }

  get neighbors(): ReadonlyMap<string, Neighbor<State>> {
    return this.#view.neighbors as ReadonlyMap<string, Neighbor<State>>;
  }

  get connected(): boolean {
    return this.#link.up;
  }

  get bytesReceived(): number {
    return this.#link.bytesReceived;
  }

  move(pose: Pose): void {
    this.#appearance.move(checkedPose(pose));
  }

  setState(state: State | null): void {
    this.#appearance.setState(snapshot(checked('state', state, checkState, this.#limits)));
  }

  send(data: Message, options: { to?: string } = {}): Promise<void> {
    const message = checkedSend(data, options, this.#limits);
    const reply =
      this.#phase === 'joined'
        ? this.#requests.start(message)
        : Promise.reject(new KiwanoError('closed', 'the avatar is no longer in the world'));
    // Marks a rejection as handled for those who ignore the promise. Those who await it still get it.
    reply.catch(() => {});
    return reply;
  }

  smoothed(neighbor: Neighbor<State>): Pose {
    this.#smoother ??= new Smoother();
    return this.#smoother.at(neighbor, performance.now());
  }

  on<Name extends keyof AvatarEvents>(
    event: Name,
    listener: (payload: AvatarEvents<State, Message>[Name]) => void,
  ): () => void {
    return this.#events.on(event, listener);
  }

  leave(): Promise<void> {
    this.#left ??= new Promise((resolve) => {
      if (this.#phase === 'closed') return resolve();
      this.#phase = 'leaving';
      this.#link.stopReconnecting();
      const close = (): void => this.#link.close();
      const timer = setTimeout(close, LEAVE_TIMEOUT_MS);
      this.on('close', () => {
        clearTimeout(timer);
        resolve();
      });
      if (!this.#link.up) return close();
      // Waiting for the answer lets earlier sends get theirs, and frees the id before the caller goes on.
      this.#requests.release();
      this.#requests.start({ type: 'leave' }).then(close, close);
    });
    return this.#left;
  }

  #receive(message: ServerMessage): void {
    if (this.#phase === 'closed') return;
    if (message.type === 'ack') {
      this.#requests.settle(message.ref);
    } else if (message.type === 'error') {
      const error = serverError(message);
      // Of the messages without a ref, only a state can be over the rate.
      if (message.code === 'rate_limited' && message.ref === undefined && message.retryAfterMs !== undefined)
        this.#appearance.retryState(message.retryAfterMs);
      this.#requests.settle(message.ref, error);
      this.#events.emit('error', error);
    } else if (message.type === 'update' && this.#phase === 'joined') {
      this.#update(message);
    } else if (message.type === 'message' && this.#phase === 'joined') {
      this.#events.emit('message', { from: message.from, data: message.data as Message });
    } else if (message.type === 'announcement' && this.#phase === 'joined') {
      this.#events.emit('announcement', { data: message.data });
    } else if (message.type === 'teleport' && this.#phase === 'joined') {
      const { type: _, ...pose } = message;
      // The server ignores moves until this one confirms the teleport.
      this.#appearance.move(pose);
      this.#events.emit('teleport', pose);
    }
  }

  #update(update: Update): void {
    const changes = this.#view.apply(update);
    if (this.#smoother) for (const moved of changes.move) this.#smoother.moved(moved, this.world, performance.now());
    if (update.reset) {
      this.#requests.doubt();
      this.#requests.release();
    }
    this.#announce(changes);
    this.#events.emit('update', { time: update.time });
  }

  #announce(changes: Changes): void {
    for (const name of CHANGE_ORDER) {
      for (const neighbor of changes[name]) this.#events.emit(name, neighbor as Neighbor<State>);
    }
  }

  #drop(ending: Ending): void {
    this.#requests.hold(unanswered(ending));
    if (ending.error) this.#events.emit('error', ending.error);
    this.#events.emit('drop', { code: ending.code, reason: ending.reason });
  }

  #reconnect({ resumed, world }: Welcome): void {
    this.#limits = limitsOf(world);
    this.#appearance.catchUp();
    if (!resumed) this.#requests.rejectAll(new KiwanoError('closed', 'the avatar was away too long to be resumed'));
    this.#events.emit('reconnect', { resumed });
  }

  #end(ending: Ending): void {
    this.#phase = 'closed';
    this.#appearance.stop();
    this.#requests.rejectAll(unanswered(ending));
    if (ending.error) this.#events.emit('error', ending.error);
    this.#announce(this.#view.clear());
    this.#events.emit('close', { code: ending.code, reason: ending.reason });
  }
}
