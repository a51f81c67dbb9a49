import type { AvatarEvents } from '@kiwano/client';

/** Just above the time that the SDK gives a leave. Only a `join` that ignores its signal takes longer to end. */
const END_LIMIT_MS = 2500;

/** What a connection needs of an avatar, whatever the game's types. */
export interface AnyAvatar {
  on(event: 'drop' | 'reconnect' | 'close', listener: (payload: unknown) => void): unknown;
  leave(): Promise<void>;
}

export type AvatarConnection<Me> =
  | { status: 'idle' | 'connecting'; me?: undefined; error?: undefined }
  | { status: 'connected' | 'reconnecting'; me: Me; error?: undefined }
  | { status: 'failed'; me?: undefined; error: Error }
  | { status: 'closed'; me?: undefined; error?: undefined; code: number; reason: string };

/** A join waits for these, even those of other components, because an id is taken until its avatar has left. */
const endings = new Set<Promise<void>>();

function noteEnding(ended: Promise<unknown>): void {
  const ending = new Promise<void>((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      endings.delete(ending);
      resolve();
    };
    const timer = setTimeout(finish, END_LIMIT_MS);
    ended.then(finish, finish);
  });
  endings.add(ending);
}

/** One component's avatar, as a store for React. Creating it does nothing, so React may create it twice. */
export class Connection<Me extends AnyAvatar> {
  readonly #first: AvatarConnection<Me>;
  #state: AvatarConnection<Me>;
  #notify: (() => void) | undefined;

  constructor(status: 'idle' | 'connecting') {
    this.#state = this.#first = { status };
  }

  readonly read = (): AvatarConnection<Me> => this.#state;

  readonly subscribe = (notify: () => void): (() => void) => {
    this.#notify = notify;
    return () => {
      this.#notify = undefined;
    };
  };

  /** Returns the function that leaves. It can be opened again after that. */
  open(join: (signal: AbortSignal) => Promise<Me>): () => void {
    const controller = new AbortController();
    const joined = this.#join(join, controller.signal);
    return () => {
      controller.abort();
      this.#set(this.#first);
      noteEnding(joined.then((me) => me?.leave()));
    };
  }

  async #join(join: (signal: AbortSignal) => Promise<Me>, signal: AbortSignal): Promise<Me | undefined> {
    const set = (state: AvatarConnection<Me>): void => {
      if (!signal.aborted) this.#set(state);
    };
    // StrictMode undoes its first effect before this wait is over, so that effect never connects.
    await Promise.all(endings);
    if (signal.aborted) return undefined;
    try {
      const me = await join(signal);
      me.on('drop', () => set({ status: 'reconnecting', me }));
      me.on('reconnect', () => set({ status: 'connected', me }));
      me.on('close', (ending) => set({ status: 'closed', ...(ending as AvatarEvents['close']) }));
      set({ status: 'connected', me });
      return me;
    } catch (cause) {
      set({ status: 'failed', error: cause instanceof Error ? cause : new Error(String(cause), { cause }) });
      return undefined;
    }
  }

  #set(state: AvatarConnection<Me>): void {
    this.#state = state;
    this.#notify?.();
  }
}
