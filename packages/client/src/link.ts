import {
  type ClientMessage,
  CloseCode,
  type GatewayMessage,
  type Limits,
  limitsOf,
  type Position,
  type ServerMessage,
} from '@kiwano/protocol';
import { type Connection, type Ending, NORMAL_CLOSURE } from './connection.ts';
import type { Dialer } from './dialer.ts';
import { KiwanoError } from './error.ts';
import { type Greeting, isFinal, JoinError, type Joined, type Welcome } from './join.ts';
import { PING_REF, watchPulse } from './pulse.ts';
import { retry } from './retry.ts';
import { ServerClock } from './server-clock.ts';

/** Like `PING_REF`, it is no request's. */
const CLOCK_REF = -1;

/** A broken proxy or ingress cuts all its clients at once, so they return spread over this time. */
const JITTER_MS = 1000;

/** A draining proxy spreads them itself. */
const DRAIN_JITTER_MS = 50;

/** A proxy that is frozen takes a socket and never answers. */
const ATTEMPT_TIMEOUT_MS = 8000;

/** Refusals of a greeting that would only come again. */
const HOPELESS = ['bad_message', 'forbidden', 'refused'];

export const unanswered = ({ code }: Ending): KiwanoError =>
  new KiwanoError('closed', `the connection ended before the answer (close code ${code})`);

/** The avatar, gateway or camera that a link serves. */
export interface LinkOwner {
  /** The first message of a new connection, which takes up where `welcome` left off. */
  greeting(welcome: Welcome): Greeting;
  /** A greeting was refused. Returns whether the next will ask for something else. */
  fallBack?(error: KiwanoError): boolean;
  message(message: ServerMessage<Position>): void;
  drop(ending: Ending): void;
  reconnect(welcome: Welcome): void;
  /** Called once, and last. */
  end(ending: Ending): void;
}

/** One connection after another, until a final close. It knows nothing of what they carry. */
export class Link {
  declare welcome: Welcome;
  declare limits: Limits;
  declare clock: ServerClock;
  readonly #dialer: Dialer;
  readonly #owner: LinkOwner;
  readonly #closing = new AbortController();
  #reconnectTimeoutMs: number;
  #connection: Connection | undefined;
  #earlierBytes = 0;

  constructor(dialer: Dialer, first: Joined, reconnectTimeoutMs: number, owner: LinkOwner) {
    this.#dialer = dialer;
    this.#owner = owner;
    this.#reconnectTimeoutMs = reconnectTimeoutMs;
    this.#adopt(first);
  }

  get up(): boolean {
    return this.#connection !== undefined;
  }

  get bytesReceived(): number {
    return this.#earlierBytes + (this.#connection?.bytesReceived ?? 0);
  }

  get unsentBytes(): number {
    return this.#connection?.unsentBytes ?? 0;
  }

  /** The time for a move or an input, if the server takes one. */
  stamp(): number | undefined {
    return this.welcome.times && this.clock.now();
  }

  /** Does nothing while the link is down. */
  send(message: ClientMessage<Position> | GatewayMessage<Position>): void {
    this.#connection?.send(message);
  }

  /** Gives up the present connection for a new one. */
  restart(reason: string): void {
    this.#connection?.abandon(reason);
  }

  /** Makes the present connection the last. */
  stopReconnecting(): void {
    this.#reconnectTimeoutMs = 0;
  }

  close(): void {
    this.stopReconnecting();
    this.#closing.abort();
    this.#connection?.close();
  }

  #adopt({ connection, welcome }: Joined): void {
    const stopPulse = watchPulse(connection, welcome.world.pingIntervalMs);
    this.welcome = welcome;
    this.limits = limitsOf(welcome.world);
    this.#connection = connection;
    this.clock = new ServerClock(welcome.time, () => connection.send({ type: 'ping', ref: CLOCK_REF }));
    connection.receiver = {
      message: (message: ServerMessage<Position>) => {
        const ref = 'ref' in message ? message.ref : undefined;
        if (ref !== PING_REF && ref !== CLOCK_REF) this.#owner.message(message);
        else if (ref === CLOCK_REF) this.clock.read((message as { time?: number }).time);
      },
      end: (ending: Ending) => {
        stopPulse();
        this.clock.stop();
        this.#connection = undefined;
        this.#earlierBytes += connection.bytesReceived;
        if (isFinal(ending) || this.#reconnectTimeoutMs === 0) this.#owner.end(ending);
        else void this.#reconnect(ending);
      },
    };
  }

  async #reconnect(ending: Ending): Promise<void> {
    this.#owner.drop(ending);
    const { signal } = this.#closing;
    const greeting = (): Greeting => this.#owner.greeting(this.welcome);
    let joined: Joined;
    try {
      joined = await retry((deadline) => this.#dialer.dial(greeting, deadline), {
        signal,
        timeoutMs: this.#reconnectTimeoutMs,
        attemptTimeoutMs: ATTEMPT_TIMEOUT_MS,
        delayMs: Math.random() * (ending.code === CloseCode.draining ? DRAIN_JITTER_MS : JITTER_MS),
        // Even an allocator's nonsense passes: it is what an ingress answers during a deploy.
        passing: (error) =>
          error instanceof JoinError
            ? !isFinal(error.ending)
            : this.#owner.fallBack?.(error) || !HOPELESS.includes(error.code),
      });
    } catch (error) {
      this.#owner.end(signal.aborted ? { code: NORMAL_CLOSURE, reason: '' } : lastEnding(ending, error));
      return;
    }
    this.#adopt(joined);
    if (signal.aborted) joined.connection.close();
    else this.#owner.reconnect(joined.welcome);
  }
}

function lastEnding(drop: Ending, error: unknown): Ending {
  if (error instanceof JoinError) return error.ending;
  return { ...drop, error: error instanceof KiwanoError ? error : undefined };
}
