import { checkId, checkState, LIMITS, type Limits } from '@kiwano/protocol';
import { badArgument, checked, checkedPose, checkedUrl, snapshot } from './arguments.ts';
import { CODECS } from './codec.ts';
import { ABNORMAL_CLOSURE } from './connection.ts';
import { Dialer } from './dialer.ts';
import type { KiwanoError } from './error.ts';
import type { Greeting, JoinError, Joined } from './join.ts';
import { JoinedAvatar } from './joined-avatar.ts';
import { retry } from './retry.ts';
import type { Avatar, ConnectOptions } from './types.ts';

const DEFAULT_TIMEOUT_MS = 10_000;

/** The most that any world allows. What this one does is not known before its welcome. */
const WIDEST_LIMITS: Limits = { ...LIMITS, stateBytes: 65_536, nesting: 256 };

/**
 * Joins a world through its allocator (`http://`, `https://`) or one proxy (`ws://`, `wss://`). While the
 * fleet is full it tries again, until `timeoutMs`. Rejects with a `KiwanoError`.
 */
export async function connect<State = unknown, Message = unknown>(
  url: string | URL,
  options: ConnectOptions<State>,
): Promise<Avatar<State, Message>> {
  const target = checkedUrl(url);
  const pose = checkedPose(options);
  const { id } = options;
  if (id !== undefined) checked('id', id, checkId);
  const state =
    options.state === undefined ? undefined : snapshot(checked('state', options.state, checkState, WIDEST_LIMITS));
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, { type: 'join', id, ...pose, state });
  return new JoinedAvatar(dialer, first, { pose, state, reconnectTimeoutMs });
}

/** Checks the options of a connection, and makes the first one. */
export async function dialFirst(
  target: URL,
  options: Omit<ConnectOptions, 'x' | 'y'>,
  greeting: Greeting,
): Promise<[dialer: Dialer, first: Joined, reconnectTimeoutMs: number]> {
  const { token, codec = 'binary', signal } = options;
  const { timeoutMs = DEFAULT_TIMEOUT_MS, reconnectTimeoutMs = Number.POSITIVE_INFINITY } = options;
  if (!['undefined', 'string', 'function'].includes(typeof token))
    throw badArgument('token must be a string, or a function that gives one');
  if (!Object.hasOwn(CODECS, codec)) throw badArgument('codec must be "binary" or "json"');
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0)) throw badArgument('timeoutMs must be a number above 0');
  if (typeof reconnectTimeoutMs !== 'number' || !(reconnectTimeoutMs >= 0))
    throw badArgument('reconnectTimeoutMs must be a number, 0 or more');

  const dialer = new Dialer(target, CODECS[codec], token);
  // An address that never answered is likely wrong, but an allocator may name a proxy that has just died.
  let cut = false;
  const passing = ({ code, ending }: KiwanoError & Partial<JoinError>): boolean => {
    const broke = code === 'closed' && ending?.code === ABNORMAL_CLOSURE;
    // A join whose welcome was cut off holds the id for the grace period.
    cut ||= broke;
    return (
      broke || code === 'overloaded' || (code === 'id_taken' ? cut : code === 'unreachable' && dialer.allocatorAnswered)
    );
  };
  const first = await retry((deadline) => dialer.dial(() => greeting, deadline), {
    timeoutMs,
    signal,
    passing,
  });
  return [dialer, first, reconnectTimeoutMs];
}
