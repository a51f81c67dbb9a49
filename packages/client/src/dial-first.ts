import { badArgument } from './arguments.ts';
import { DEFAULT_TIMEOUT_MS } from './bounds.ts';
import { CODECS } from './codec.ts';
import { Dialer } from './dialer.ts';
import type { KiwanoError } from './error.ts';
import type { Greeting, JoinError, Joined } from './join.ts';
import { retry } from './retry.ts';
import { ABNORMAL_CLOSURE, GOING_AWAY } from './standard-closes.ts';
import type { DialOptions } from './types.ts';

/** Checks the options of a connection, and makes the first one. */
export async function dialFirst(
  target: URL,
  options: DialOptions,
  greeting: Greeting,
): Promise<[dialer: Dialer, first: Joined, reconnectTimeoutMs: number]> {
  const { token, codec = 'binary', signal } = options;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, reconnectTimeoutMs = Infinity } = options;
  if (!['undefined', 'string', 'function'].includes(typeof token))
    throw badArgument('token must be a string, or a function that gives one');
  if (!Object.hasOwn(CODECS, codec)) throw badArgument('codec must be "binary" or "json"');
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0)) throw badArgument('timeoutMs must be a number above 0');
  if (typeof reconnectTimeoutMs !== 'number' || !(reconnectTimeoutMs >= 0))
    throw badArgument('reconnectTimeoutMs must be a number, 0 or more');

  const dialer = new Dialer(target, CODECS[codec], token);
  // An address that never answered is likely wrong, but an allocator may name a proxy that has just died.
  const passing = ({ code, ending }: KiwanoError & Partial<JoinError>): boolean =>
    code === 'closed'
      ? ending?.code === ABNORMAL_CLOSURE || ending?.code === GOING_AWAY
      : code === 'overloaded' || (code === 'id_taken' ? !ending : code === 'unreachable' && dialer.found);
  const first = await retry((deadline, progress) => dialer.dial(() => greeting, deadline, progress), {
    timeoutMs,
    extendable: options.timeoutMs === undefined,
    signal,
    passing,
  });
  return [dialer, first, reconnectTimeoutMs];
}
