import { type ClientMessage, checkData, checkId, checkState, isJsonObject, type ServerMessage } from '@kiwano/protocol';
import { checked, checkedPose } from './arguments.ts';
import type { Connection, Ending } from './connection.ts';
import { Emitter } from './emitter.ts';
import { KiwanoError } from './error.ts';
import { type Joined, serverError } from './join.ts';
import { Requests } from './requests.ts';
import type { Avatar, AvatarEvents, Neighbor, Pose, World } from './types.ts';
import { type Changes, View } from './view.ts';

/** Closing removes the avatar too, so a server that does not answer `leave` is not worth a long wait. */
const LEAVE_TIMEOUT_MS = 2000;

const CHANGE_ORDER = ['leave', 'enter', 'move', 'state'] as const;

/** The `Avatar` that `connect` returns. It owns the view and the listeners, and the connection only feeds them. */
export class JoinedAvatar<State, Message> implements Avatar<State, Message> {
  readonly id: string;
  readonly world: World;
  readonly #connection: Connection;
  readonly #view = new View();
  readonly #events = new Emitter<AvatarEvents<State, Message>>();
  readonly #requests = new Requests();
  #phase: 'joined' | 'leaving' | 'closed' = 'joined';
  #left: Promise<void> | undefined;

  constructor({ connection, welcome }: Joined) {
    this.id = welcome.id;
    this.world = welcome.world;
    this.#connection = connection;
    connection.receiver = {
      message: (message: ServerMessage) => this.#receive(message),
      end: (ending: Ending) => this.#end(ending),
    };
  }

  get neighbors(): ReadonlyMap<string, Neighbor<State>> {
    return this.#view.neighbors as ReadonlyMap<string, Neighbor<State>>;
  }

  get bytesReceived(): number {
    return this.#connection.bytesReceived;
  }

  move(pose: Pose): void {
    this.#tell({ type: 'move', ...checkedPose(pose) });
  }

  setState(state: State | null): void {
    this.#tell({ type: 'state', state: checked('state', state, checkState) });
  }

  send(data: Message, options: { to?: string } = {}): Promise<void> {
    // `send(data, id)` would otherwise tell everybody what was meant for one.
    checked('options', options, (value) => (isJsonObject(value) ? undefined : 'must be an object, such as { to }'));
    const message: ClientMessage = { type: 'send', data: checked('data', data, checkData) };
    if (options.to !== undefined) message.to = checked('to', options.to, checkId);
    const reply =
      this.#phase === 'joined'
        ? this.#ask(message)
        : Promise.reject(new KiwanoError('closed', 'the avatar is no longer in the world'));
    // Marks a rejection as handled for those who ignore the promise. Those who await it still get it.
    reply.catch(() => {});
    return reply;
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
      // Waiting for the answer lets earlier sends get theirs, and frees the id before the caller goes on.
      const close = (): void => this.#connection.close();
      const timer = setTimeout(close, LEAVE_TIMEOUT_MS);
      this.#ask({ type: 'leave' }).then(close, close);
      this.on('close', () => {
        clearTimeout(timer);
        resolve();
      });
    });
    return this.#left;
  }

  /** A game loop may run a frame past the end, which is no mistake of its own. */
  #tell(message: ClientMessage): void {
    if (this.#phase === 'joined') this.#connection.send(message);
  }

  #ask(message: ClientMessage): Promise<void> {
    return this.#requests.start((ref) => this.#connection.send({ ...message, ref }));
  }

  #receive(message: ServerMessage): void {
    if (this.#phase === 'closed') return;
    if (message.type === 'ack') {
      this.#requests.settle(message.ref);
    } else if (message.type === 'error') {
      const error = serverError(message);
      this.#requests.settle(message.ref, error);
      this.#events.emit('error', error);
    } else if (message.type === 'update' && this.#phase === 'joined') {
      this.#announce(this.#view.apply(message));
      this.#events.emit('update', { time: message.time });
    } else if (message.type === 'message' && this.#phase === 'joined') {
      this.#events.emit('message', { from: message.from, data: message.data as Message });
    }
  }

  #announce(changes: Changes): void {
    for (const name of CHANGE_ORDER) {
      for (const neighbor of changes[name]) this.#events.emit(name, neighbor as Neighbor<State>);
    }
  }

  #end({ code, reason, error }: Ending): void {
    this.#phase = 'closed';
    this.#requests.rejectAll(new KiwanoError('closed', `the connection ended before the answer (close code ${code})`));
    if (error) this.#events.emit('error', error);
    this.#announce(this.#view.clear());
    this.#events.emit('close', { code, reason });
  }
}
