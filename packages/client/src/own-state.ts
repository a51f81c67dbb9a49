import type { ClientMessage, Pose, Position } from '@kiwano/protocol';

/** An avatar's own latest pose and state. It sees to it that they reach the server, whatever is lost on the way. */
export class Appearance {
  readonly #pose: Pose<Position>;
  readonly #send: (message: ClientMessage<Position>) => void;
  #state: unknown;
  #movedSinceJoin = false;
  #changedSinceJoin = false;
  #stateRetry: ReturnType<typeof setTimeout> | undefined;

  constructor(pose: Pose<Position>, state: unknown, send: (message: ClientMessage<Position>) => void) {
    this.#pose = pose;
    this.#state = state ?? null;
    this.#send = send;
  }

  move(pose: Pose<Position>): void {
    Object.assign(this.#pose, pose);
    this.#movedSinceJoin = true;
    this.#send({ type: 'move', ...pose });
  }

  setState(state: unknown): void {
    this.#state = state;
    this.#changedSinceJoin = true;
    if (!this.#stateRetry) this.#sendState();
  }

  /** The server has refused a state for now. Whichever is the latest goes out after the wait. */
  retryState(afterMs: number): void {
    this.#stateRetry ??= setTimeout(() => this.#sendState(), afterMs);
  }

  forJoin(): Pose<Position> & { state: unknown } {
    this.#movedSinceJoin = this.#changedSinceJoin = false;
    return { ...this.#pose, state: this.#state };
  }

  /** Sends what changed while the join was on its way. */
  catchUp(): void {
    if (this.#movedSinceJoin) this.#send({ type: 'move', ...this.#pose });
    if (this.#changedSinceJoin) this.#sendState();
  }

  stop(): void {
    clearTimeout(this.#stateRetry);
    this.#stateRetry = undefined;
  }

  #sendState(): void {
    this.stop();
    this.#send({ type: 'state', state: this.#state });
  }
}
