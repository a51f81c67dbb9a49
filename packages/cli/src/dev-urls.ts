import type { IncomingHttpHeaders } from 'node:http';
import { isWildcard, joinHostPort } from '@kiwano/runtime';
import type { Settings } from '@kiwano/runtime/pure';

/** Where this machine reaches a dev fleet. */
export function localAddress(host: string, port: number): string {
  return joinHostPort(isWildcard(host) ? '127.0.0.1' : host, port);
}

/** All proxies of a dev fleet share its port, each under its own path. */
export function proxyPath(replica: number): string {
  return `/ws/${replica}`;
}

export function proxyUrl({ host, advertise }: Settings, port: number, replica: number): string {
  const base = advertise ?? localAddress(host, port);
  return `${base.includes('://') ? base.replace(/\/+$/, '') : `ws://${base}`}${proxyPath(replica)}`;
}

/** The host and scheme by which a client reached the allocator reach the proxies too, even through a tunnel. */
export function onClientsHost(url: string, headers: IncomingHttpHeaders): string {
  // Each hop adds to these lists, so the client's own comes first.
  const [host, scheme] = [headers['x-forwarded-host'] ?? headers.host, headers['x-forwarded-proto']].map((list = '') =>
    String(list).split(',')[0].trim(),
  );
  const base = `${/^(https|wss)$/i.test(scheme) ? 'wss' : 'ws'}://${host}`;
  return host && URL.canParse(base) ? new URL(new URL(url).pathname, base).href : url;
}
