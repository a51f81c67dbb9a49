import { checkFlag } from '@kiwano/protocol';
import { badArgument, checked, checkedUrl } from '../arguments.ts';
import { dialFirst } from '../dial-first.ts';
import type { LatLng, Point } from '../types.ts';
import { OpenGateway } from './open-gateway.ts';
import type { Gateway, GatewayOptions } from './types.ts';

/**
 * Opens a connection for a game server, which can carry thousands of avatars. Otherwise it is like `connect`.
 * On a sphere, give `LatLng` as `At`.
 */
export async function connectGateway<
  State = unknown,
  Message = unknown,
  At extends Point | LatLng = Point,
  Rules = unknown,
>(url: string | URL, options: GatewayOptions): Promise<Gateway<State, Message, At, Rules>> {
  const target = checkedUrl(url);
  if (!options?.token) throw badArgument('token is missing: give one with the gateway grant, or the API key');
  const rules = checked('rules', options.rules ?? false, checkFlag) || undefined;
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, { type: 'gateway', rules });
  return new OpenGateway(dialer, first, reconnectTimeoutMs, rules) as unknown as Gateway<State, Message, At, Rules>;
}
