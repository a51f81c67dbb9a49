import { KiwanoError } from './error.ts';

/**
 * Asks the allocator for a proxy's URL. A path in `base` is kept, for fleets behind a prefix.
 * `avoid` is a proxy that could not be opened.
 */
export async function findProxy(base: URL, signal: AbortSignal, avoid?: string): Promise<string> {
  const url = new URL(base);
  url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/connect`;
  if (avoid) url.search += `${url.search ? '&' : '?'}avoid=${encodeURIComponent(avoid)}`;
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
  const proxy = response.ok ? proxyIn(body) : undefined;
  if (proxy) return proxy;
  throw new KiwanoError('bad_reply', `${url} answered ${response.status} and named no proxy; is it an allocator?`);
}

function proxyIn(body: string): string | undefined {
  try {
    const { protocol, href } = new URL(JSON.parse(body).url);
    return protocol === 'ws:' || protocol === 'wss:' ? href : undefined;
  } catch {
    return undefined;
  }
}
