import type { Ref } from '@kiwano/protocol';
import { KiwanoError } from './error.ts';

/** Many seconds of the busiest chat, and at most 8 MiB on its way. */
export const MAX_UNANSWERED = 1024;

interface Waiter {
  resolve(): void;
  reject(error: KiwanoError): void;
}

/** Pairs requests with their `ack` or `error`. */
export class Requests {
  readonly #waiting = new Map<Ref | undefined, Waiter>();
  #lastRef = 0;

  /** Calls `send` with a fresh ref, and settles with the reply. */
  start(send: (ref: Ref) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.size >= MAX_UNANSWERED) {
        throw new KiwanoError('backlog', `${MAX_UNANSWERED} earlier messages still wait for the server's answer`);
      }
      const ref = ++this.#lastRef;
      send(ref);
      this.#waiting.set(ref, { resolve, reject });
    });
  }

  settle(ref: Ref | undefined, error?: KiwanoError): void {
    const waiter = this.#waiting.get(ref);
    this.#waiting.delete(ref);
    if (error) waiter?.reject(error);
    else waiter?.resolve();
  }

  rejectAll(error: KiwanoError): void {
    for (const ref of this.#waiting.keys()) this.settle(ref, error);
  }
}
