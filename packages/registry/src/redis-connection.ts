import { Redis, type RedisOptions } from 'ioredis';
import { connectionOptions, isRefusedLogin, type RedisAccess } from './redis-access.ts';

/** Far above a healthy round trip, and short enough that a join fails before its player gives up. */
export const TIMEOUT_MS = 2000;

/** Well under a member's expiry, so that everyone is back before anyone is missed. */
const RECONNECT_MS = 200;

export const reconnectDelayMs = (): number => RECONNECT_MS * (0.5 + Math.random());

const SENTINEL_RESUBSCRIBE_MS = 1000;

/** With these, a call to a server fails fast and is never sent twice. */
export const FAIL_FAST = {
  autoResendUnfulfilledCommands: false,
  maxRetriesPerRequest: 0,
  connectTimeout: TIMEOUT_MS,
  commandTimeout: TIMEOUT_MS,
  // Drops a silent connection, which would otherwise collect unanswered commands without limit.
  socketTimeout: TIMEOUT_MS,
  disconnectTimeout: 0,
} as const;

export type Scripts = NonNullable<RedisOptions['scripts']>;

export interface ConnectionEvents {
  /** A server has become reachable, perhaps empty. */
  ready(): void;
  error(error: Error): void;
}

/** A client of one Redis or of a cluster, which reconnects for ever. */
export interface RedisConnection {
  /** It has a method for each script. */
  readonly client: object;
  readonly connected: boolean;
  /** Whether it reaches every primary. */
  readonly whole: boolean;
  /** Lets the calls of this turn of the event loop share one write. */
  gatherWrites?(): void;
  /** Looks for the primary anew. */
  redial(): void;
  close(): void;
}

export class SingleConnection implements RedisConnection {
  readonly client: Redis;
  /** The client carries on in database 0 when Redis refuses its SELECT. */
  #inWrongDatabase = false;

  constructor(access: RedisAccess, scripts: Scripts, events: ConnectionEvents) {
    this.client = new Redis({
      ...connectionOptions(access),
      ...FAIL_FAST,
      enableOfflineQueue: false,
      retryStrategy: reconnectDelayMs,
      sentinelRetryStrategy: reconnectDelayMs,
      sentinelReconnectStrategy: () => SENTINEL_RESUBSCRIBE_MS,
      sentinelCommandTimeout: TIMEOUT_MS,
      scripts,
    });
    this.client.on('connect', () => {
      this.#inWrongDatabase = false;
    });
    this.client.on('error', (error: Error & { command?: { name: string } }) => {
      if (error.command?.name === 'select') this.#inWrongDatabase = true;
      events.error(error);
    });
    // Of several Sentinels, the error above tells only of the last.
    this.client.on('sentinelError', (error: Error) => isRefusedLogin(error) && events.error(error));
    this.client.on('ready', () => {
      if (this.#inWrongDatabase) this.client.disconnect(true);
      else events.ready();
    });
  }

  get connected(): boolean {
    return this.client.status === 'ready' && !this.#inWrongDatabase;
  }

  get whole(): boolean {
    return this.connected;
  }

  gatherWrites(): void {
    const { stream } = this.client;
    if (stream.writableCorked) return;
    stream.cork();
    setImmediate(() => stream.uncork());
  }

  redial(): void {
    if (this.connected) this.client.disconnect(true);
  }

  close(): void {
    this.client.disconnect();
  }
}
