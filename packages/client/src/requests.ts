import {
  type ClientMessage,
  encodeJson,
  type Position,
  type Ref,
  type ServerMessage,
  type WorldSettings,
} from '@kiwano/protocol';
import { snapshot } from './arguments.ts';
import { ANSWER_TIMEOUT_MS, BURST_MS, DOUBT_MS, MAX_UNANSWERED } from './bounds.ts';
import { KiwanoError } from './error.ts';

export type Ack = Extract<ServerMessage, { type: 'ack' }>;

type Message = ClientMessage<Position>;
type Timer = ReturnType<typeof setTimeout>;
type Rates = Pick<WorldSettings, 'messagesPerSecond' | 'messageBurst' | 'sendBytesPerSecond'>;

/** Runs before the next message is read, which a promise cannot. A request that cannot start is not answered. */
export type Answered = (reply: unknown) => void;

interface Waiter {
  type: Message['type'];
  resolve(ack: Ack): void;
  reject(error: KiwanoError): void;
  /** Present until it is sent. */
  unsent?: Message;
  sendByMs: number;
  answered: Answered | undefined;
  timeout?: Timer;
  doubt?: Timer;
}

/** Pairs requests with their `ack` or `error`, and keeps new ones until there is a view. */
export interface Requests {
  /** Sends the message with a fresh ref, and settles with the reply. If it is kept past `sendByMs`, it times out. */
  start(message: Message, sendByMs?: number, answered?: Answered): Promise<Ack>;
  /** Returns the type of the request, if it was still waiting. */
  settle(ref: Ref | undefined, reply: Ack | KiwanoError): string | undefined;
  /** Keeps requests from now on. With `error` it rejects those that were sent, since sending them again could double them. */
  hold(error?: KiwanoError): void;
  /** Sends what was kept: with `rates` no faster than those allow, and new requests wait their turn. */
  release(rates?: Rates): void;
  /** Counts a message that is no request against those rates. */
  charge(message: Message): void;
  /** The server has reset the view, and may have dropped answers. */
  doubt(): void;
  rejectAll(error: KiwanoError): void;
  /** Calls back once no request waits, which may be at once. */
  whenSettled(callback: () => void): void;
}

/** Whether an error is told as an event too. The game awaits these requests, and losing a race is part of a game. */
export const isErrorEvent = ({ code }: KiwanoError, request: string | undefined): boolean =>
  code !== 'conflict' && !['travel', 'call', 'token', 'patch'].includes(request as string);

export const answerLost = (): KiwanoError => new KiwanoError('timeout', 'the answer was lost');

export function createRequests(send: (message: Message) => void): Requests {
  const waiting = new Map<Ref | undefined, Waiter>();
  let lastRef = 0;
  let holding = false;
  /** Present while the kept requests go out. */
  let pace: Rates | undefined;
  /** The time by which the rates cover what was sent. */
  let paidUntilMs = 0;
  let nextTurn: Timer | undefined;
  let onSettled: (() => void) | undefined;

  function settle(ref: Ref | undefined, reply: Ack | KiwanoError): string | undefined {
    const waiter = waiting.get(ref);
    if (!waiter) return undefined;
    waiting.delete(ref);
    clearTimeout(waiter.timeout);
    clearTimeout(waiter.doubt);
    if (reply instanceof KiwanoError) waiter.reject(reply);
    else waiter.resolve(reply);
    waiter.answered?.(reply);
    if (onSettled) whenSettled(onSettled);
    return waiter.type;
  }

  function whenSettled(callback: () => void): void {
    onSettled = waiting.size > 0 ? callback : undefined;
    if (!onSettled) callback();
  }

  const expire = (ref: Ref | undefined, afterMs: number): Timer => setTimeout(() => settle(ref, answerLost()), afterMs);

  function transmit(request: Message, waiter: Waiter): void {
    waiter.unsent = undefined;
    waiter.timeout = expire(request.ref, ANSWER_TIMEOUT_MS);
    send(request);
  }

  function sendKept(): void {
    for (const [ref, waiter] of waiting) {
      if (!waiter.unsent) continue;
      if (Date.now() > waiter.sendByMs) {
        settle(ref, new KiwanoError('timeout', 'the connection came back too late'));
        continue;
      }
      if (pace) {
        const nowMs = performance.now();
        const dueMs = paidUntilMs + costMs(waiter.unsent, pace);
        if (dueMs > nowMs) {
          nextTurn = setTimeout(sendKept, dueMs - nowMs);
          return;
        }
        paidUntilMs = Math.max(dueMs, nowMs - BURST_MS * Math.min(1, pace.messageBurst / pace.messagesPerSecond));
      }
      transmit(waiter.unsent, waiter);
    }
    holding = false;
    pace = undefined;
  }

  return {
    start: (message: Message, sendByMs: number = Infinity, answered?: Answered) =>
      new Promise((resolve, reject) => {
        if (waiting.size >= MAX_UNANSWERED) {
          throw new KiwanoError('backlog', `${MAX_UNANSWERED} earlier messages still wait for the server's answer`);
        }
        const request = { ...message, ref: ++lastRef };
        const waiter: Waiter = { type: message.type, resolve, reject, sendByMs, answered };
        waiting.set(lastRef, waiter);
        if (holding) waiter.unsent = snapshot(request) as Message;
        else transmit(request, waiter);
      }),
    settle,
    whenSettled,
    hold(error?: KiwanoError): void {
      holding = true;
      clearTimeout(nextTurn);
      for (const [ref, { unsent }] of waiting) if (error && !unsent) settle(ref, error);
    },
    release(rates?: Rates): void {
      clearTimeout(nextTurn);
      pace = rates;
      sendKept();
    },
    charge(message: Message): void {
      if (pace) paidUntilMs += costMs(message, pace);
    },
    doubt(): void {
      for (const [ref, waiter] of waiting) if (!waiter.unsent) waiter.doubt ??= expire(ref, DOUBT_MS);
    },
    rejectAll(error: KiwanoError): void {
      clearTimeout(nextTurn);
      for (const ref of waiting.keys()) settle(ref, error);
    },
  };
}

/** How long the world's rates take to cover a message. */
function costMs(message: Message, rates: Rates): number {
  const { data, state } = message as { data?: unknown; state?: unknown };
  return 1000 * Math.max(1 / rates.messagesPerSecond, encodeJson(data ?? state).length / rates.sendBytesPerSecond);
}
