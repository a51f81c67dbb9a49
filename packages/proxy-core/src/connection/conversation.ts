import type { ClientMessage } from '@kiwano/protocol';
import type { Outlet } from '../delivery/outlet.ts';
import { Requester } from '../player/requester.ts';
import type { RateLimiter } from './rate-limiter.ts';

/** What is said on one connection. It begins as a player's, and a feature can take it over at its first message. */
export abstract class Conversation extends Requester {
  abstract handle(message: ClientMessage): void;

  /** Whether its client has said that it can move to another proxy. */
  get relocatable(): boolean {
    return false;
  }

  /** For a drain. Returns false if the client cannot move, and must be closed. */
  askToMove(): boolean {
    return false;
  }

  /** For a conversation that has messages of its own. It then gets every frame unparsed. */
  receive?(data: Uint8Array, binary: boolean): void;

  /** The connection is over. Unless that is `final`, what it had in the world stays for the grace period. */
  abstract end(final: boolean): void;
}

/** What a conversation has of its socket. */
export interface ClientLink {
  readonly outlet: Outlet;
  readonly limiter: RateLimiter;
  /** From now on the socket is read at a server's pace. */
  trust(): void;
  pause(pauseMs: number): void;
}
