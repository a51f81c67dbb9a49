import type { GatewayMessage, GatewayMove, Limits, Position, Ref, ServerMessage } from '@kiwano/protocol';
import { KiwanoError } from '../error.ts';
import type { Link } from '../link.ts';

/** A request from each avatar of a large gateway, several times over. */
const MAX_UNANSWERED = 65_536;

/** With more than this still to be sent, moves merge and requests are refused. */
const MAX_UNSENT_BYTES = 1024 * 1024;
const BUSY_WAIT_MS = 20;

/** A move as JSON, with the longest numbers, and its share of the envelope. */
const MAX_MOVE_BYTES = 160;

/** What a gateway sends: moves in batches, and requests paired with their answers. */
export class Outgoing {
  readonly #link: Link;
  readonly #moves = new Map<number, GatewayMove<Position>>();
  readonly #waiting = new Map<
    Ref | undefined,
    { resolve(reply: ServerMessage<Position>): void; reject(error: Error): void }
  >();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastRef = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  get limits(): Limits {
    return this.#link.limits;
  }

  move(move: GatewayMove<Position>): void {
    const earlier = this.#moves.get(move.avatar);
    if (earlier) Object.assign(earlier, move);
    else this.#moves.set(move.avatar, move);
    this.#timer ??= setTimeout(() => this.#flushUnlessBusy(), 0);
  }

  /** An avatar's move goes ahead of what it sends next. */
  send(message: GatewayMessage<Position>): void {
    if ('avatar' in message && this.#moves.has(message.avatar ?? -1)) this.flush();
    this.#link.send(message);
  }

  request<Type extends ServerMessage<Position>['type']>(
    message: GatewayMessage<Position>,
  ): Promise<Extract<ServerMessage<Position>, { type: Type }>> {
    return new Promise((resolve, reject) => {
      if (!this.#link.up) throw new KiwanoError('closed', 'the gateway has no connection');
      const busy = this.#waiting.size >= MAX_UNANSWERED || this.#link.unsentBytes > MAX_UNSENT_BYTES;
      if (busy && message.type !== 'leave')
        throw new KiwanoError('backlog', 'earlier messages still wait for the server');
      this.#waiting.set(++this.#lastRef, { resolve: resolve as (reply: ServerMessage<Position>) => void, reject });
      this.send({ ...message, ref: this.#lastRef });
    });
  }

  settle(ref: Ref | undefined, reply: ServerMessage<Position> | KiwanoError): void {
    const waiter = this.#waiting.get(ref);
    this.#waiting.delete(ref);
    if (reply instanceof KiwanoError) waiter?.reject(reply);
    else waiter?.resolve(reply);
  }

  flush(): void {
    const moves = [...this.#moves.values()];
    const size = Math.floor(this.#link.welcome.world.maxFrameBytes / MAX_MOVE_BYTES);
    this.#dropMoves();
    for (let at = 0; at < moves.length; at += size)
      this.#link.send({ type: 'moves', moves: moves.slice(at, at + size) });
  }

  /** The connection is lost. The next joins will carry the positions. */
  abandon(error: KiwanoError): void {
    this.#dropMoves();
    for (const ref of this.#waiting.keys()) this.settle(ref, error);
  }

  #flushUnlessBusy(): void {
    if (this.#link.unsentBytes <= MAX_UNSENT_BYTES) this.flush();
    else this.#timer = setTimeout(() => this.#flushUnlessBusy(), BUSY_WAIT_MS);
  }

  #dropMoves(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#moves.clear();
  }
}
