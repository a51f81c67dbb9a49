import type { ClientMessage, Position } from '@kiwano/protocol';
import type { KiwanoError } from './error.ts';

const BACKLOG_WAIT_MS = 1000;

/** Settles with the server's answer, or at once while there is no connection. */
export type Ask = (message: ClientMessage<Position>) => Promise<unknown>;

/** A request that holds for one connection, such as a subscription. The latest reaches the server, at any rate of calls. */
export class StandingRequest {
  readonly #ask: Ask;
  readonly #refused: ((error: KiwanoError) => void) | undefined;
  #message: ClientMessage<Position> | undefined;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(ask: Ask, refused?: (error: KiwanoError) => void) {
    this.#ask = ask;
    this.#refused = refused;
  }

  set(message: ClientMessage<Position>): void {
    this.#message = message;
    if (!this.#retry) this.renew();
  }

  /** For a new connection. */
  renew(): void {
    this.stop();
    if (!this.#message) return;
    this.#ask(this.#message).catch((error: KiwanoError) => {
      const waitMs = error.code === 'backlog' ? BACKLOG_WAIT_MS : error.retryAfterMs;
      if (waitMs !== undefined) this.#retry ??= setTimeout(() => this.renew(), waitMs);
      // After `timeout` only the answer is lost, and after `closed` comes a new connection or the end.
      else if (error.code !== 'closed' && error.code !== 'timeout') this.#refused?.(error);
    });
  }

  stop(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
  }
}
