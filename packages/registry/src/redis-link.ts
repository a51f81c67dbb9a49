import { Redis } from 'ioredis';
import { connectionOptions, explainFailure, isRefusedLogin, type RedisAccess } from './redis-access.ts';
import { type OutageLog, RedisRefusals, readRefusal } from './redis-refusals.ts';
import { RegistryUnavailableError } from './registry.ts';

/** Far above a healthy round trip, and short enough that a join fails before its player gives up. */
const TIMEOUT_MS = 2000;

/** Well under a member's expiry, so that everyone is back before anyone is missed. */
const RECONNECT_MS = 200;

const reconnectDelayMs = (): number => RECONNECT_MS * (0.5 + Math.random());

const SENTINEL_RESUBSCRIBE_MS = 1000;

/** A name that stays on a replica is dialed again this often, and can be read in between. */
const REDIAL_MS = 1000;

type Argument = string | number;
type ScriptCommands = Record<string, (keyCount: number, rest: Argument[]) => Promise<unknown>>;

/** Names are quoted as JSON, so that no text, however odd, can pass for a separator or for another name. */
export function keyIn(world: string, kind: string, name?: string): string {
  const prefix = `kiwano:${JSON.stringify(world)}:${kind}`;
  return name === undefined ? prefix : `${prefix}:${JSON.stringify(name)}`;
}

/** A connection that runs our scripts, never queues them, reconnects for ever, and logs one line an outage. */
export class RedisLink<ScriptName extends string> {
  readonly #redis: Redis;
  readonly #access: RedisAccess;
  readonly #log: OutageLog;
  /** Host and port alone: the URL may hold a password. */
  readonly #address: string;
  readonly #listeners = new Set<() => void>();
  /** What the log has said in this outage. */
  readonly #advised = new Set<string>();
  readonly #scripts: Record<ScriptName, string>;
  readonly #refusals: RedisRefusals;
  readonly #unsubscribe: () => void;
  #redialTimer: NodeJS.Timeout | undefined;
  #redialedAtMs = Number.NEGATIVE_INFINITY;
  /** The client carries on in database 0 when Redis refuses its SELECT. */
  #inWrongDatabase = false;
  #closed = false;

  constructor(access: RedisAccess, log: OutageLog, scripts: Record<ScriptName, string>) {
    const options = connectionOptions(access);
    this.#address = `${new URL(access.url).hostname}:${options.port}`;
    this.#access = access;
    this.#log = log;
    this.#scripts = scripts;
    this.#refusals = access.refusals ?? new RedisRefusals(log);
    this.#unsubscribe = this.#refusals.onReadOnly(() => this.#redial());
    this.#redis = new Redis({
      ...options,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      connectTimeout: TIMEOUT_MS,
      commandTimeout: TIMEOUT_MS,
      // Drops a silent connection, which would otherwise collect unanswered commands without limit.
      socketTimeout: TIMEOUT_MS,
      disconnectTimeout: 0,
      retryStrategy: reconnectDelayMs,
      sentinelRetryStrategy: reconnectDelayMs,
      sentinelReconnectStrategy: () => SENTINEL_RESUBSCRIBE_MS,
      sentinelCommandTimeout: TIMEOUT_MS,
      scripts: Object.fromEntries(Object.entries<string>(scripts).map(([name, lua]) => [name, { lua }])),
    });
    this.#redis.on('connect', () => {
      this.#inWrongDatabase = false;
    });
    this.#redis.on('error', (error: Error & { command?: { name: string } }) => {
      if (error.command?.name === 'select') this.#inWrongDatabase = true;
      this.#noteFailure(error);
    });
    // Of several Sentinels, the error above tells only of the last.
    this.#redis.on('sentinelError', (error: Error) => isRefusedLogin(error) && this.#noteOutage(error));
    this.#redis.on('ready', () => {
      if (this.#inWrongDatabase) this.#redis.disconnect(true);
      else for (const listener of this.#listeners) listener();
    });
  }

  get connected(): boolean {
    return this.#redis.status === 'ready' && !this.#inWrongDatabase;
  }

  onConnect(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async run<Reply>(script: ScriptName, keys: string[], args: Argument[]): Promise<Reply> {
    if (!this.connected) throw new RegistryUnavailableError(`Redis at ${this.#address} is not connected`);
    try {
      const reply = await (this.#redis as unknown as ScriptCommands)[script](keys.length, [...keys, ...args]);
      this.#noteSuccess();
      return reply as Reply;
    } catch (error) {
      const reason = this.#noteFailure(error as Error, this.#scripts[script]);
      throw new RegistryUnavailableError(`Redis at ${this.#address} failed: ${reason}`);
    }
  }

  /** For the error of a write that a script caught, so that it could still answer. Empty if there was none. */
  noteRefusedWrite(message: string): void {
    if (message) this.#noteFailure(new Error(message));
  }

  close(): void {
    this.#closed = true;
    this.#unsubscribe();
    clearTimeout(this.#redialTimer);
    this.#redis.disconnect();
  }

  /** After a failover the old primary is a replica that keeps its connections, and the name leads to the new one. */
  #redial(): void {
    this.#redialTimer ??= setTimeout(
      () => {
        this.#redialTimer = undefined;
        this.#redialedAtMs = performance.now();
        if (this.connected) this.#redis.disconnect(true);
      },
      Math.max(0, this.#redialedAtMs + REDIAL_MS - performance.now()),
    );
  }

  #noteSuccess(): void {
    this.#refusals.noteSuccess(this.#address);
    if (this.#advised.size > 0) this.#log.info(`Redis at ${this.#address} answers`);
    this.#advised.clear();
  }

  /** Returns the reason. */
  #noteFailure(error: Error, script?: string): string {
    const refusal = readRefusal(error.message, script);
    if (!refusal) return this.#noteOutage(error);
    if (!this.#closed) this.#refusals.note(this.#address, refusal);
    return refusal.reason;
  }

  #noteOutage(error: Error): string {
    const { reason, advice, certain } = explainFailure(error, this.#access);
    // A Redis that comes up and then refuses us is news. A mere loss of the connection after that is not.
    if (this.#closed || this.#advised.has(advice) || (this.#advised.size > 0 && !certain)) return reason;
    this.#advised.add(advice);
    this.#log.warn(`cannot use Redis at ${this.#address} (${reason}): ${advice}. Trying again until it answers`);
    return reason;
  }
}
