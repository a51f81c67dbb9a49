import { checkId, checkState, LIMITS, WIDEST_LIMITS } from '@kiwano/protocol';
import { checked, checkedPose, checkedSpace, checkedStanding, checkedUrl, geometryOf, snapshot } from './arguments.ts';
import { dialFirst } from './dial-first.ts';
import { joinedAvatar } from './joined-avatar.ts';
import type { Avatar, ConnectOptions, LatLng, Point } from './types.ts';

/**
 * Joins a world through its allocator (`http://`, `https://`) or one proxy (`ws://`, `wss://`). While the
 * fleet is full it tries again, until `timeoutMs`. Rejects with a `KiwanoError`. With `typeof rules` as `Rules`,
 * `call` has the types of the game's rules.
 */
export function connect<State = unknown, Message = unknown, Rules = unknown>(
  url: string | URL,
  options: ConnectOptions<State>,
): Promise<Avatar<State, Message, Point, Rules>>;
export function connect<State = unknown, Message = unknown, Rules = unknown>(
  url: string | URL,
  options: ConnectOptions<State, LatLng>,
): Promise<Avatar<State, Message, LatLng, Rules>>;
export function connect<State = unknown, Message = unknown, Rules = unknown>(
  url: string | URL,
  options: ConnectOptions<State, Point | LatLng>,
): Promise<Avatar<State, Message, Point | LatLng, Rules>>;
export async function connect(url: string | URL, options: ConnectOptions<unknown, Point | LatLng>): Promise<unknown> {
  const target = checkedUrl(url);
  const pose = checkedPose(options, { ...LIMITS, geometry: geometryOf(options, 'x', 'lat') });
  const standing = { ...checkedStanding(options), relocatable: true };
  const { id } = options;
  if (id !== undefined) checked('id', id, checkId);
  const state =
    options.state === undefined ? undefined : snapshot(checked('state', options.state, checkState, WIDEST_LIMITS));
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, {
    type: 'join',
    id,
    ...pose,
    state,
    space: checkedSpace(options.space),
    ...standing,
  });
  return joinedAvatar(dialer, first, { pose, state, standing, reconnectTimeoutMs });
}
