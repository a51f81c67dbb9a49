export interface OutageLog {
  info(message: string): void;
  warn(message: string): void;
}

/** Several polls long, so that a Redis on the edge of its memory gets one log line and not one for each poll. */
const HOLD_MS = 2000;

/** Why a Redis that answers may still not serve. Redis 6 puts its own words before a script's error. */
const REFUSALS = {
  full: {
    sign: /(^|-)OOM /,
    reason: 'it is full',
    advice: 'raise its maxmemory, or delete objects. Until then nobody can join or put an object',
  },
  read_only: {
    sign: /(^|-)(READONLY|MASTERDOWN) /,
    reason: 'it is a read-only replica',
    advice: 'if no failover is under way, point --redis to the primary',
  },
  cannot_save: {
    sign: /(^|-)(MISCONF|NOREPLICAS) /,
    reason: 'it refuses writes that it cannot save or replicate',
    advice: 'check its disk and its replicas',
  },
  mode: {
    sign: /^(MOVED|ASK|CROSSSLOT) |cluster support disabled/,
    reason: 'it is a node of a Redis Cluster',
    advice: 'add --redis-cluster',
  },
  database: {
    sign: /^ERR (DB index is out of range|SELECT is not allowed)/,
    reason: 'it lacks the database asked for',
    advice: 'change the number at the end of --redis, or raise its setting "databases"',
  },
  forbidden: {
    sign: /^NOPERM |ACL failure in script|user executing the script can't|unknown (Redis )?command/i,
    reason: 'it forbids a command',
    advice: 'let the user in --redis run scripts, and the commands in them, on the keys kiwano:*',
  },
} as const;

type Cause = keyof typeof REFUSALS;
export const REFUSAL_CAUSES = Object.keys(REFUSALS) as Cause[];

export interface Refusal {
  cause: Cause;
  reason: string;
  advice: string;
}

/** Redis 7.0 gives only the line of the script. */
function forbiddenCommand(message: string, script: string): string | undefined {
  const named = /(?:to run the|unknown command) ['`]([a-z|]{1,20})['`]/i.exec(message)?.[1];
  if (named) return named.toUpperCase();
  const line = script.split('\n')[Number(/user_script:(\d+)/.exec(message)?.[1]) - 1] ?? '';
  return line.match(/(?<=redis\.call\(')[A-Z]+/g)?.join(' or ');
}

/** Redis's errors can quote a command's arguments, so only the command's name is passed on. */
export function readRefusal(message: string, script: string = ''): Refusal | undefined {
  const cause = REFUSAL_CAUSES.find((name) => REFUSALS[name].sign.test(message));
  if (!cause) return undefined;
  const { reason, advice } = REFUSALS[cause];
  if (cause === 'mode' && message.includes('disabled'))
    return { cause, reason: 'it is not a Redis Cluster', advice: 'leave out --redis-cluster' };
  if (cause !== 'forbidden') return { cause, reason, advice };
  if (/access .*\bkeys?\b/.test(message)) return { cause, reason: 'it forbids a key', advice };
  const command = forbiddenCommand(message, script);
  return { cause, reason: command ? `it forbids the command ${command}` : reason, advice };
}

/** What one Redis has lately refused. A process's connections share it, since each sees only its own part. */
export class RedisRefusals {
  readonly #log: OutageLog;
  readonly #logged = new Set<string>();
  readonly #seenAtMs = new Map<Cause, number>();
  readonly #readOnlyListeners = new Set<() => void>();

  constructor(log: OutageLog) {
    this.#log = log;
  }

  get causes(): Cause[] {
    return [...this.#seenAtMs].filter(([, atMs]) => performance.now() - atMs < HOLD_MS).map(([cause]) => cause);
  }

  /** The result unsubscribes. */
  onReadOnly(listener: () => void): () => void {
    this.#readOnlyListeners.add(listener);
    return () => this.#readOnlyListeners.delete(listener);
  }

  note(address: string, { cause, reason, advice }: Refusal): void {
    this.#seenAtMs.set(cause, performance.now());
    if (cause === 'read_only') for (const listener of this.#readOnlyListeners) listener();
    if (this.#logged.has(reason)) return;
    this.#logged.add(reason);
    this.#log.warn(`cannot use Redis at ${address} (${reason}): ${advice}. Trying again`);
  }

  noteSuccess(address: string): void {
    if (this.#logged.size === 0 || this.causes.length > 0) return;
    this.#logged.clear();
    this.#log.info(`Redis at ${address} has stopped refusing`);
  }
}
