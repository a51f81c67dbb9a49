import { ClusterConnection } from './cluster-connection.ts';
import { connectionOptions, explainFailure, type RedisAccess } from './redis-access.ts';
import { type RedisConnection, SingleConnection } from './redis-connection.ts';
import { type OutageLog, RedisRefusals, readRefusal } from './redis-refusals.ts';
import { RegistryUnavailableError } from './registry.ts';

/** A name that stays on a replica is dialed again this often, and can be read in between. */
const REDIAL_MS = 1000;

/** A store is opened at its first use, so that call waits for the first connection, but no longer than this. */
const OPENING_MS = 2000;

type Argument = string | number;
type ScriptCommands = Record<string, (keyCount: number, rest: Argument[]) => Promise<unknown>>;

/** A connection that runs our scripts, never queues them through an outage, reconnects for ever, and logs one line an outage. */
export class RedisLink<ScriptName extends string> {
  readonly #connection: RedisConnection;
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
  #closed = false;
  /** Until the first attempt to connect has ended. */
  #opening: Promise<void> | undefined;
  #endOpening = (): void => {};

  /** Whoever waits for `onConnect` by itself needs no `patient` first call. */
  constructor(
    access: RedisAccess,
    log: OutageLog,
    scripts: Record<ScriptName, string>,
    { patient = true }: { patient?: boolean } = {},
  ) {
    const options = connectionOptions(access);
    this.#address = `${new URL(access.url).hostname}:${options.port}`;
    this.#access = access;
    this.#log = log;
    this.#scripts = scripts;
    this.#refusals = access.refusals ?? new RedisRefusals(log);
    this.#unsubscribe = this.#refusals.onReadOnly(() => this.#redial());
    this.#opening = new Promise((resolve) => {
      const timer = setTimeout(() => this.#endOpening(), OPENING_MS);
      this.#endOpening = (): void => {
        clearTimeout(timer);
        this.#opening = undefined;
        resolve();
      };
    });
    if (!patient) this.#endOpening();
    const commands = Object.fromEntries(Object.entries<string>(scripts).map(([name, lua]) => [name, { lua }]));
    this.#connection = new (access.cluster ? ClusterConnection : SingleConnection)(access, commands, {
      ready: () => {
        this.#endOpening();
        for (const listener of this.#listeners) listener();
      },
      error: (error) => {
        this.#endOpening();
        this.#noteFailure(error);
      },
    });
  }

  get connected(): boolean {
    return this.#connection.connected;
  }

  /** On a cluster, `connected` holds even while some primaries are away. This does not. */
  get whole(): boolean {
    return this.#connection.whole;
  }

  /** On a cluster, `listener` is also called when one primary is back, or has been replaced. */
  onConnect(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** On a cluster, all `keys` must have one tag, and the script must use no others. */
  async run<Reply>(script: ScriptName, keys: string[], args: Argument[]): Promise<Reply> {
    if (this.#opening) await this.#opening;
    if (!this.connected) throw new RegistryUnavailableError(`Redis at ${this.#address} is not connected`);
    this.#connection.gatherWrites?.();
    try {
      const reply = await (this.#connection.client as ScriptCommands)[script](keys.length, [...keys, ...args]);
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
    this.#endOpening();
    this.#unsubscribe();
    clearTimeout(this.#redialTimer);
    this.#connection.close();
  }

  /** After a failover the old primary is a replica that keeps its connections, and the name leads to the new one. */
  #redial(): void {
    this.#redialTimer ??= setTimeout(
      () => {
        this.#redialTimer = undefined;
        this.#redialedAtMs = performance.now();
        this.#connection.redial();
      },
      Math.max(0, this.#redialedAtMs + REDIAL_MS - performance.now()),
    );
  }

  #noteSuccess(): void {
    this.#refusals.noteSuccess(this.#address);
    if (this.#advised.size === 0 || !this.#connection.whole) return;
    this.#log.info(`Redis at ${this.#address} answers`);
    this.#advised.clear();
  }

  /** Returns the reason. */
  #noteFailure(error: Error, script?: string): string {
    const refusal = readRefusal(error.message, script);
    // Each node's own error has said why by then.
    if (!refusal && this.#access.cluster && this.#refusals.causes.length > 0) return 'no answer';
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
