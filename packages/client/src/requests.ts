import type { ClientMessage, Position, Ref, ServerMessage } from '@kiwano/protocol';
import { snapshot } from './arguments.ts';
import { KiwanoError } from './error.ts';

/** Many seconds of the busiest chat, and at most 8 MiB on its way. */
export const MAX_UNANSWERED = 1024;

/** An answer that is still to come at a reset has come after this long, or was lost with what the reset made good. */
const DOUBT_MS = 5000;

export type Ack = Extract<ServerMessage, { type: 'ack' }>;

interface Waiter {
  resolve(ack: Ack): void;
  reject(error: KiwanoError): void;
  /** Present until it is sent. */
  unsent: ClientMessage<Position> | undefined;
  sendByMs: number;
}

/** Pairs requests with their `ack` or `error`, and keeps new ones until there is a view. */
export class Requests {
  readonly #send: (message: ClientMessage<Position>) => void;
  readonly #waiting = new Map<Ref | undefined, Waiter>();
  #lastRef = 0;
  #holding = false;
  #doubt: ReturnType<typeof setTimeout> | undefined;

  constructor(send: (message: ClientMessage<Position>) => void) {
    this.#send = send;
  }

  /** Sends the message with a fresh ref, and settles with the reply. If it is kept past `sendByMs`, it times out. */
  start(message: ClientMessage<Position>, sendByMs: number = Infinity): Promise<Ack> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.size >= MAX_UNANSWERED) {
        throw new KiwanoError('backlog', `${MAX_UNANSWERED} earlier messages still wait for the server's answer`);
      }
      const request = { ...message, ref: ++this.#lastRef };
      const unsent = this.#holding ? (snapshot(request) as ClientMessage<Position>) : undefined;
      this.#waiting.set(request.ref, { resolve, reject, unsent, sendByMs });
      if (!unsent) this.#send(request);
    });
  }

  settle(ref: Ref | undefined, reply: Ack | KiwanoError): void {
    const waiter = this.#waiting.get(ref);
    this.#waiting.delete(ref);
    if (reply instanceof KiwanoError) waiter?.reject(reply);
    else waiter?.resolve(reply);
  }

  /** Keeps requests from now on. With `error` it rejects those that were sent, since sending them again could double them. */
  hold(error?: KiwanoError): void {
    this.#holding = true;
    if (error) this.#rejectSent(this.#lastRef, error);
  }

  release(): void {
    this.#holding = false;
    for (const [ref, waiter] of this.#waiting) {
      if (!waiter.unsent) continue;
      if (Date.now() <= waiter.sendByMs) this.#send(waiter.unsent);
      else this.settle(ref, new KiwanoError('timeout', 'the connection came back too late'));
      waiter.unsent = undefined;
    }
  }

  /** The server has reset the view, and may have dropped answers. */
  doubt(): void {
    if (this.#waiting.size === 0) return;
    const upToRef = this.#lastRef;
    clearTimeout(this.#doubt);
    this.#doubt = setTimeout(
      () => this.#rejectSent(upToRef, new KiwanoError('timeout', 'the answer was lost')),
      DOUBT_MS,
    );
  }

  rejectAll(error: KiwanoError): void {
    clearTimeout(this.#doubt);
    for (const ref of this.#waiting.keys()) this.settle(ref, error);
  }

  #rejectSent(upToRef: number, error: KiwanoError): void {
    for (const [ref, { unsent }] of this.#waiting) if (!unsent && Number(ref) <= upToRef) this.settle(ref, error);
  }
}
