import { type ClientMessage, checkId, checkState } from '@kiwano/protocol';
import { findProxy } from './allocator.ts';
import { badArgument, checked, checkedPose, checkedUrl } from './arguments.ts';
import { CODECS } from './codec.ts';
import type { KiwanoError } from './error.ts';
import { type Joined, join } from './join.ts';
import { JoinedAvatar } from './joined-avatar.ts';
import { retry } from './retry.ts';
import type { Avatar, ConnectOptions } from './types.ts';

const DEFAULT_TIMEOUT_MS = 10_000;

/**
 * Joins a world through its allocator (`http://`, `https://`) or one proxy (`ws://`, `wss://`). While the
 * fleet is full it tries again, until `timeoutMs`. Rejects with a `KiwanoError`.
 */
export async function connect<State = unknown, Message = unknown>(
  url: string | URL,
  options: ConnectOptions<State>,
): Promise<Avatar<State, Message>> {
  const target = checkedUrl(url);
  const request: ClientMessage = { type: 'join', ...checkedPose(options) };
  const { id, state, codec = 'binary', signal, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  if (id !== undefined) request.id = checked('id', id, checkId);
  // A copy, because the game may change its object before the socket opens.
  if (state !== undefined) request.state = JSON.parse(JSON.stringify(checked('state', state, checkState)));
  if (!Object.hasOwn(CODECS, codec)) throw badArgument('codec must be "binary" or "json"');
  if (typeof timeoutMs !== 'number' || !(timeoutMs > 0)) throw badArgument('timeoutMs must be a number above 0');

  const direct = target.protocol.startsWith('ws');
  let allocatorAnswered = false;

  async function attempt(deadline: AbortSignal): Promise<Joined> {
    const proxy = direct ? target.href : await findProxy(target, deadline);
    allocatorAnswered = !direct;
    return join(proxy, CODECS[codec](), request, deadline);
  }

  // An address that never answered is likely wrong, but an allocator may name a proxy that has just died.
  const passing = ({ code }: KiwanoError): boolean =>
    code === 'overloaded' || (code === 'unreachable' && allocatorAnswered);

  return new JoinedAvatar(await retry(attempt, { timeoutMs, signal, passing }));
}
