/** An avatar's own latest state. It sees to it that the state reaches the server, whatever is lost on the way. */
export class OwnState {
  readonly #send: (message: { type: 'state'; state: unknown }) => void;
  #state: unknown;
  #changedSinceJoin = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(state: unknown, send: (message: { type: 'state'; state: unknown }) => void) {
    this.#state = state ?? null;
    this.#send = send;
  }

  set(state: unknown): void {
    this.#state = state;
    this.#changedSinceJoin = true;
    if (!this.#retry) this.#sendLatest();
  }

  /** The server has refused a state for now. Whichever is the latest goes out after the wait. */
  retry(afterMs: number): void {
    this.#retry ??= setTimeout(() => this.#sendLatest(), afterMs);
  }

  forJoin(): unknown {
    this.#changedSinceJoin = false;
    return this.#state;
  }

  /** Sends what changed while the join was on its way. */
  catchUp(): void {
    if (this.#changedSinceJoin) this.#sendLatest();
  }

  stop(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
  }

  #sendLatest(): void {
    this.stop();
    this.#send({ type: 'state', state: this.#state });
  }
}
