import { badArgument } from './arguments.ts';
import { KiwanoError } from './error.ts';

const COMMON_EVENTS = [
  'enter',
  'move',
  'state',
  'trusted',
  'leave',
  'update',
  'density',
  'error',
  'drop',
  'reconnect',
  'close',
] as const;

/** What an avatar hears and a camera does not. */
export const AVATAR_EVENTS = [
  'message',
  'announcement',
  'teleport',
  'space',
  'self',
  'presence',
  'object',
  'objectGone',
  'duty',
  'dutyEnd',
  'dutyMessage',
] as const;

type EventName = (typeof COMMON_EVENTS)[number];

/** An object for each call of `on`, so that one function can be added twice and removed once. */
interface Subscription {
  listener: ((payload: never) => unknown) | undefined;
}

/** Listeners. One that throws or rejects stops neither the others nor the code that emitted. */
export class Emitter<Events extends Record<EventName, unknown>> {
  // Lists are replaced, never changed, so a listener may subscribe and unsubscribe during an event.
  readonly #lists = {} as Record<keyof Events, readonly Subscription[]>;

  constructor(...more: (keyof Events)[]) {
    for (const name of [...COMMON_EVENTS, ...more]) this.#lists[name] = [];
  }

  on<Name extends keyof Events & string>(name: Name, listener: (payload: Events[Name]) => void): () => void {
    if (!Object.hasOwn(this.#lists, name)) {
      throw badArgument(`there is no event "${name}", only ${Object.keys(this.#lists).join(', ')}`);
    }
    if (typeof listener !== 'function') throw badArgument('the listener must be a function');
    const subscription: Subscription = { listener };
    this.#lists[name] = [...this.#lists[name], subscription];
    return () => {
      subscription.listener = undefined;
      this.#lists[name] = this.#lists[name].filter((other) => other !== subscription);
    };
  }

  emit<Name extends keyof Events & string>(name: Name, payload: Events[Name]): void {
    for (const { listener } of this.#lists[name]) {
      try {
        const result = listener?.(payload as never) as Promise<unknown> | undefined;
        if (typeof result?.then === 'function') result.then(undefined, (cause) => this.#report(name, cause));
      } catch (cause) {
        this.#report(name, cause);
      }
    }
  }

  #report(name: string, cause: unknown): void {
    const detail = cause instanceof Error ? `: ${cause.message}` : '';
    const error = new KiwanoError('listener_failed', `a listener of "${name}" threw${detail}`, { cause });
    if (name !== 'error' && this.#lists.error.length > 0) this.emit('error', error);
    else console.error(error);
  }
}
