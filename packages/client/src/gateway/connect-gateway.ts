import { badArgument, checkedUrl } from '../arguments.ts';
import { dialFirst } from '../dial-first.ts';
import { OpenGateway } from './open-gateway.ts';
import type { Gateway, GatewayOptions } from './types.ts';

/** Opens a connection for a game server, which can carry thousands of avatars. Otherwise it is like `connect`. */
export async function connectGateway<State = unknown, Message = unknown>(
  url: string | URL,
  options: GatewayOptions,
): Promise<Gateway<State, Message>> {
  const target = checkedUrl(url);
  if (!options?.token) throw badArgument('token is missing: give one with the gateway grant, or the API key');
  const [dialer, first, reconnectTimeoutMs] = await dialFirst(target, options, { type: 'gateway' });
  return new OpenGateway(dialer, first, reconnectTimeoutMs) as Gateway<State, Message>;
}
