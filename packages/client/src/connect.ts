import { checkId, checkState, LIMITS, WIDEST_LIMITS } from '@kiwano/protocol';
import { checked, checkedPose, checkedStanding, checkedUrl, geometryOf, snapshot } from './arguments.ts';
import { dialFirst } from './dial-first.ts';
import { joinedAvatar } from './joined-avatar.ts';
import type { Avatar, ConnectOptions, LatLng, Point } from './types.ts';

/**
 * Joins a world through its allocator (`http://`, `https://`) or one proxy (`ws://`, `wss://`). While the
 * fleet is full it tries again, until `timeoutMs`. Rejects with a `KiwanoError`.
 */
export function connect<State = unknown, Message = unknown>(
  url: string | URL,
  options: ConnectOptions<State>,
): Promise<Avatar<State, Message>>;
export function connect<State = unknown, Message = unknown>(
  url: string | URL,
  options: ConnectOptions<State, LatLng>,
): Promise<Avatar<State, Message, LatLng>>;
export function connect<State = unknown, Message = unknown>(
  url: string | URL,
  options: ConnectOptions<State, Point | LatLng>,
): Promise<Avatar<State, Message, Point | LatLng>>;
export async function connect(url: string | URL, options: ConnectOptions<unknown, Point | LatLng>): Promise<unknown> {
  const target = checkedUrl(url);
  const pose = checkedPose(options, { ...LIMITS, geometry: geometryOf(options, 'x', 'lat') });
  const standing = checkedStanding(options);
  const { id } = options;
  if (id !== undefined) checked('id', id, checkId);
  const state =
    options.state === undefined ? undefined : snapshot(checked('state', options.state, checkState, WIDEST_LIMITS));
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, {
    type: 'join',
    id,
    ...pose,
    state,
    ...standing,
  });
  return joinedAvatar(dialer, first, { pose, state, standing, reconnectTimeoutMs });
}
