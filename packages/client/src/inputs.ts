import { snapshot } from './arguments.ts';
import { INPUTS_PER_SECOND, MAX_INPUTS_AHEAD, MAX_WAITING_INPUTS } from './bounds.ts';
import { KiwanoError } from './error.ts';

type Input = { type: 'input'; seq: number; data: unknown; time?: number };

/** Numbers an avatar's inputs, and sends them no faster than the server takes them. */
export class Inputs {
  readonly #send: (input: Input) => void;
  readonly #perSecond: () => number | undefined;
  readonly #stamp: () => number | undefined;
  #waiting: Input[] = [];
  #seq = 0;
  /** The time by which the server will have taken all that were sent. */
  #takenByMs = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (input: Input) => void, perSecond: () => number | undefined, stamp: () => number | undefined) {
    this.#stamp = stamp;
    this.#send = send;
    this.#perSecond = perSecond;
  }

  /** Unless `connected` it is dropped, since an input is about the moment. */
  add(data: unknown, connected: boolean): number {
    if (this.#waiting.length >= MAX_WAITING_INPUTS)
      throw new KiwanoError('backlog', `${MAX_WAITING_INPUTS} inputs wait: send no more than world.inputsPerSecond`);
    const seq = ++this.#seq;
    if (connected) this.#waiting.push({ type: 'input', seq, data: snapshot(data), time: this.#stamp() });
    if (!this.#timer) this.#sendDue();
    return seq;
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#waiting = [];
  }

  #sendDue(): void {
    const periodMs = 1000 / (this.#perSecond() ?? INPUTS_PER_SECOND);
    const nowMs = performance.now();
    this.#timer = undefined;
    while (this.#waiting.length > 0) {
      const waitMs = this.#takenByMs - nowMs - MAX_INPUTS_AHEAD * periodMs;
      if (waitMs > 0) {
        this.#timer = setTimeout(() => this.#sendDue(), waitMs);
        return;
      }
      this.#takenByMs = Math.max(this.#takenByMs, nowMs) + periodMs;
      this.#send(this.#waiting.shift() as Input);
    }
  }
}
