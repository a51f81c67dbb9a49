import { KiwanoError } from './error.ts';

/** Where the client is, and a proxy that it cannot use. */
const HINTS = ['space', 'x', 'y', 'lat', 'lng', 'avoid'];

/** Asks the allocator for a proxy's URL. A path in `base` is kept, for fleets behind a prefix. */
export async function findProxy(base: URL, signal: AbortSignal, hints: Record<string, unknown>): Promise<string> {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/connect`;
  for (const name of HINTS)
    if (hints[name] !== undefined)
      url.search += `${url.search ? '&' : '?'}${name}=${encodeURIComponent(hints[name] as string)}`;
  let response: Response;
  let body: string;
  try {
    response = await fetch(url, { signal, cache: 'no-store' });
    body = await response.text();
  } catch (cause) {
    // Node's fetch says only "fetch failed", and keeps the reason one level down.
    const { message, cause: inner } = cause as Error;
    const detail = (inner as Error | undefined)?.message || message;
    throw new KiwanoError('unreachable', `cannot reach ${url}: ${detail}`, { cause });
  }
  if (response.status === 503) {
    const seconds = Number(response.headers.get('retry-after'));
    const retryAfterMs = seconds > 0 ? seconds * 1000 : undefined;
    throw new KiwanoError('overloaded', `${url} has no proxy with room`, { retryAfterMs });
  }
  try {
    const { protocol, href } = new URL(JSON.parse(body).url);
    if (response.ok && /^wss?:$/.test(protocol)) return href;
  } catch {
    // Falls through to the same error as any other answer.
  }
  throw new KiwanoError('bad_reply', `${url} answered ${response.status} and named no proxy; is it an allocator?`);
}
