import { badArgument } from './arguments.ts';
import { type Dialer, fetchToken } from './dialer.ts';
import type { KiwanoError } from './error.ts';
import type { DialOptions } from './types.ts';

/** Hands a token to the server. Reconnects use it from now on, unless the server rejects it. */
export async function renewToken(
  dialer: Dialer,
  source: DialOptions['token'],
  request: (message: { type: 'token'; token: string }) => Promise<unknown>,
): Promise<void> {
  if (!source || !['string', 'function'].includes(typeof source))
    throw badArgument('token must be a string, or a function that gives one');
  const token = typeof source === 'string' ? source : await fetchToken(source);
  const earlier = dialer.token;
  dialer.token = source;
  await request({ type: 'token', token }).catch((error: KiwanoError) => {
    if (error.code === 'forbidden' && dialer.token === source) dialer.token = earlier;
    throw error;
  });
}
