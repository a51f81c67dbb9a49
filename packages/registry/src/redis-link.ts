import { Redis } from 'ioredis';
import { SCRIPTS, type ScriptName } from './redis-scripts.ts';
import { RegistryUnavailableError } from './registry.ts';

/** Far above a healthy round trip, and short enough that a join fails before its player gives up. */
const TIMEOUT_MS = 2000;

/** Well under a member's expiry, so that everyone is back before anyone is missed. */
const RECONNECT_MS = 200;

export interface OutageLog {
  info(message: string): void;
  warn(message: string): void;
}

type Argument = string | number;
type ScriptCommands = Record<ScriptName, (keyCount: number, ...rest: Argument[]) => Promise<unknown>>;

/** A connection that runs our scripts, never queues them, reconnects for ever, and logs one line an outage. */
export class RedisLink {
  readonly #redis: Redis;
  readonly #log: OutageLog;
  /** Host and port alone: the URL may hold a password. */
  readonly #address: string;
  readonly #listeners = new Set<() => void>();
  #failing = false;
  #refusesWrites = false;
  #closed = false;

  constructor(url: string, log: OutageLog) {
    const { hostname, port } = new URL(url);
    this.#address = `${hostname}:${port || 6379}`;
    this.#log = log;
    this.#redis = new Redis(url, {
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      connectTimeout: TIMEOUT_MS,
      commandTimeout: TIMEOUT_MS,
      // Drops a silent connection, which would otherwise collect unanswered commands without limit.
      socketTimeout: TIMEOUT_MS,
      disconnectTimeout: 0,
      retryStrategy: () => RECONNECT_MS * (0.5 + Math.random()),
      // After a failover the old primary is a replica, and the name leads to the new one.
      reconnectOnError: ({ message }) => message.includes('READONLY'),
      scripts: Object.fromEntries(Object.entries(SCRIPTS).map(([name, lua]) => [name, { lua }])),
    });
    this.#redis.on('error', (error: Error) => this.#noteFailure(error));
    this.#redis.on('ready', () => {
      for (const listener of this.#listeners) listener();
    });
  }

  get connected(): boolean {
    return this.#redis.status === 'ready';
  }

  onConnect(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async run<Reply>(script: ScriptName, keys: string[], args: Argument[]): Promise<Reply> {
    if (!this.connected) throw new RegistryUnavailableError(`Redis at ${this.#address} is not connected`);
    try {
      const reply = await (this.#redis as unknown as ScriptCommands)[script](keys.length, ...keys, ...args);
      // A full or read-only Redis still lists members, so that proves nothing.
      if (script !== 'members' || !this.#refusesWrites) this.#noteSuccess();
      return reply as Reply;
    } catch (error) {
      this.#noteFailure(error as Error);
      throw new RegistryUnavailableError(`Redis at ${this.#address} failed: ${(error as Error).message}`);
    }
  }

  close(): void {
    this.#closed = true;
    this.#redis.disconnect();
  }

  #noteSuccess(): void {
    if (this.#failing) this.#log.info(`Redis at ${this.#address} answers`);
    this.#failing = false;
  }

  #noteFailure({ message, code }: Error & { code?: string }): void {
    this.#refusesWrites = /^(OOM|READONLY|MISCONF)/.test(message);
    if (this.#failing || this.#closed) return;
    this.#failing = true;
    const advice = /NOAUTH|WRONGPASS|NOPERM/.test(message)
      ? 'check the user and password in --redis'
      : 'check that it is running, and that --redis points to it';
    // Redis's errors can quote the command, credentials included, so only their first word is safe to show.
    const reason = code ?? /^[A-Z]{3,}\b/.exec(message)?.[0] ?? 'no answer';
    this.#log.warn(`cannot use Redis at ${this.#address} (${reason}): ${advice}. Trying again until it answers`);
  }
}
