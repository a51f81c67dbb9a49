import type { GatewayMessage, GatewayMove, Limits, Position, Ref, ServerMessage } from '@kiwano/protocol';
import { ANSWER_TIMEOUT_MS } from '../bounds.ts';
import { KiwanoError } from '../error.ts';
import type { Link } from '../link.ts';
import { type Answered, answerLost } from '../requests.ts';

/** A request from each avatar of a large gateway, several times over. */
const MAX_UNANSWERED = 65_536;

/** With more than this still to be sent, moves merge and requests are refused. */
const MAX_UNSENT_BYTES = 1024 * 1024;
const BUSY_WAIT_MS = 20;

/** A move as JSON, with the longest numbers, and its share of the envelope. */
const MAX_MOVE_BYTES = 200;

interface Waiter {
  type: string;
  answered: Answered | undefined;
  reply: Promise<unknown>;
  refs: Set<Ref> | undefined;
  resolve(reply: ServerMessage<Position>): void;
  reject(error: Error): void;
  timeout: ReturnType<typeof setTimeout>;
}

/** What a gateway sends: moves in batches, and requests paired with their answers. */
export class Outgoing {
  readonly #link: Link;
  readonly #moves = new Map<number, GatewayMove<Position>>();
  readonly #waiting = new Map<Ref | undefined, Waiter>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastRef = 0;

  constructor(link: Link) {
    this.#link = link;
  }

  get limits(): Limits {
    return this.#link.limits;
  }

  get inputsPerSecond(): number | undefined {
    return this.#link.welcome.world.inputsPerSecond;
  }

  stamp(): number | undefined {
    return this.#link.stamp();
  }

  reconnect(reason: string): void {
    this.#link.restart(reason);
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

  /** The ref is in `refs`, if that is given, for as long as the request waits. */
  request<Type extends ServerMessage<Position>['type']>(
    message: GatewayMessage<Position>,
    refs?: Set<Ref>,
    answered?: Answered,
  ): Promise<Extract<ServerMessage<Position>, { type: Type }>> {
    const waiter = { type: message.type, refs, answered } as Waiter;
    const reply = new Promise<Extract<ServerMessage<Position>, { type: Type }>>((resolve, reject) => {
      if (!this.#link.up) throw new KiwanoError('closed', 'the gateway has no connection');
      const busy = this.#waiting.size >= MAX_UNANSWERED || this.#link.unsentBytes > MAX_UNSENT_BYTES;
      if (busy && message.type !== 'leave')
        throw new KiwanoError('backlog', 'earlier messages still wait for the server');
      const ref = ++this.#lastRef;
      const timeout = setTimeout(() => this.settle(ref, answerLost()), ANSWER_TIMEOUT_MS);
      this.#waiting.set(ref, Object.assign(waiter, { resolve, reject, timeout }));
      refs?.add(ref);
      this.send({ ...message, ref });
    });
    waiter.reply = reply;
    return reply;
  }

  /** Resolves when these requests have settled, by default all so far. */
  settled(refs: Iterable<Ref | undefined> = this.#waiting.keys()): Promise<unknown> {
    return Promise.allSettled([...refs].map((ref) => this.#waiting.get(ref)?.reply));
  }

  /** Returns the type of the request, if it was still waiting. */
  settle(ref: Ref | undefined, reply: ServerMessage<Position> | KiwanoError): string | undefined {
    const waiter = this.#waiting.get(ref);
    if (!waiter) return undefined;
    this.#waiting.delete(ref);
    waiter.refs?.delete(ref as Ref);
    clearTimeout(waiter.timeout);
    if (reply instanceof KiwanoError) waiter.reject(reply);
    else waiter.resolve(reply);
    waiter.answered?.(reply);
    return waiter.type;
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
