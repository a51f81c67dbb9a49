import { checkId, checkState, LIMITS, type Limits } from '@kiwano/protocol';
import { checked, checkedPose, checkedUrl, snapshot } from './arguments.ts';
import { dialFirst } from './dial-first.ts';
import { JoinedAvatar } from './joined-avatar.ts';
import type { Avatar, ConnectOptions } from './types.ts';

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
