import {
  type ClientMessage,
  CloseCode,
  type GatewayMessage,
  type Limits,
  limitsOf,
  type Position,
  type Relocate,
  type ServerMessage,
} from '@kiwano/protocol';
import { snapshot } from './arguments.ts';
import { ATTEMPT_TIMEOUT_MS, DRAIN_JITTER_MS, JITTER_MS, RELOCATION_TIMEOUT_MS } from './bounds.ts';
import type { Connection, Ending } from './connection.ts';
import type { Dialer } from './dialer.ts';
import { KiwanoError } from './error.ts';
import { type Greeting, isFinal, JoinError, type Joined, type Welcome } from './join.ts';
import { PING_REF, watchPulse } from './pulse.ts';
import { type Limit, limit, retry } from './retry.ts';
import { CLOCK_REF, createServerClock, type ServerClock } from './server-clock.ts';
import { NORMAL_CLOSURE } from './standard-closes.ts';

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
  /** It is on another proxy, and has missed nothing. */
  relocated?(welcome: Welcome): void;
  /** Called once, and last. */
  end(ending: Ending): void;
}

type Message = ClientMessage<Position> | GatewayMessage<Position>;

/** One attempt to move to another proxy. */
interface Relocation extends Limit {
  standby?: Connection;
  /** Present from the pause on: what goes to whichever proxy has the avatar in the end. */
  kept?: Message[];
  /** Present if the old proxy has let go, and has closed ahead of the new one's welcome. */
  end?(): void;
}

/** One connection after another, until a final close. It knows nothing of what they carry. */
export class Link {
  declare welcome: Welcome;
  declare limits: Limits;
  declare clock: ServerClock;
  readonly #dialer: Dialer;
  readonly #owner: LinkOwner;
  readonly #closing = new AbortController();
  readonly #greeting = (): Greeting => this.#owner.greeting(this.welcome);
  #reconnectTimeoutMs: number;
  #connection: Connection | undefined;
  #relocation: Relocation | undefined;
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
  send(message: Message): void {
    if (!this.#relocation?.kept?.push(snapshot(message) as Message)) this.#connection?.send(message);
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
    const clock = createServerClock(welcome.time, () => connection.send({ type: 'ping', ref: CLOCK_REF }));
    this.clock = clock;
    const end = (ending: Ending): void => {
      stopPulse();
      clock.stop();
      this.#earlierBytes += connection.bytesReceived;
      if (this.#connection !== connection) return;
      this.#connection = undefined;
      this.#relocation?.stop();
      if (isFinal(ending) || this.#reconnectTimeoutMs === 0) this.#owner.end(ending);
      else void this.#reconnect(ending);
    };
    connection.receiver = {
      message: (message: ServerMessage<Position>) => {
        const { ref, time } = message as { ref?: unknown; time?: number };
        if (message.type === 'relocate') this.#takeStep(message, connection);
        else if (ref === CLOCK_REF) clock.read(time);
        else if (ref !== PING_REF) this.#owner.message(message);
      },
      end: (ending: Ending) => {
        const relocation = this.#relocation;
        if (!relocation || ending.code !== CloseCode.relocated) return end(ending);
        relocation.end = () => end(ending);
        relocation.restart(ATTEMPT_TIMEOUT_MS);
      },
    };
  }

  #takeStep(message: Relocate, old: Connection): void {
    const { step } = message;
    const relocation = this.#relocation;
    if (!relocation) {
      if (step === 'open') void this.#relocate(old, message.draining);
    } else if (step === 'pause') {
      relocation.kept = [];
      old.send(message);
    } else if (step === 'switch') relocation.standby?.send(message);
    else relocation.stop();
  }

  async #relocate(old: Connection, draining: boolean | undefined): Promise<void> {
    const relocation: Relocation = limit(this.#closing.signal, RELOCATION_TIMEOUT_MS);
    this.#relocation = relocation;
    const joined = await this.#dialer
      .dialStandby(this.#greeting, relocation.signal, draining, (ready, standby) => {
        relocation.standby = standby;
        old.send(ready);
      })
      .catch(() => undefined);
    relocation.clear();
    this.#relocation = undefined;
    if (joined) {
      this.#adopt(joined);
      old.abandon('');
    } else old.send({ type: 'relocate', step: 'stay' });
    relocation.end?.();
    for (const message of relocation.kept ?? []) this.send(message);
    if (joined) this.#owner.relocated?.(joined.welcome);
  }

  async #reconnect(ending: Ending): Promise<void> {
    this.#owner.drop(ending);
    const { signal } = this.#closing;
    let joined: Joined;
    try {
      joined = await retry((deadline) => this.#dialer.dial(this.#greeting, deadline), {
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
