import { once } from 'node:events';
import { createServer, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';

interface Binding {
  host: string;
  advertise?: string;
}

export function joinHostPort(host: string, port: number): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

export function isWildcard(host: string): boolean {
  return host === '0.0.0.0' || host === '::';
}

/** `::` stands for every address of both families, so on a kernel without IPv6 it stands for those of IPv4. */
export async function bindableHost(host: string): Promise<string> {
  if (host !== '::') return host;
  const probe = createServer();
  try {
    await once(probe.listen(0, host), 'listening');
    return host;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EAFNOSUPPORT' ? '0.0.0.0' : host;
  } finally {
    probe.close();
  }
}

/** Nobody can dial a wildcard, so it stands for the machine's first outward address. */
function reachableHost(host: string): string {
  if (!isWildcard(host)) return host;
  const outward = Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ internal }) => !internal);
  const ipv4 = outward.filter(({ family }) => family === 'IPv4');
  // An address with a scope is link-local, and means nothing on another machine.
  const ipv6 = outward.filter(({ family, scopeid }) => host === '::' && family === 'IPv6' && !scopeid);
  // Pods of an IPv6 cluster may have a link-local IPv4 address too, for their way out.
  const routed = ipv4.filter(({ address }) => !address.startsWith('169.254.'));
  return [...routed, ...ipv6, ...ipv4][0]?.address ?? '127.0.0.1';
}

/** The `host:port` at which others reach a process that is bound to `port`. */
export function advertisedAddress({ host, advertise }: Binding, port: number): string {
  return advertise ?? joinHostPort(reachableHost(host), port);
}

/** The WebSocket URL at which clients reach a proxy that is bound to `port`. */
export function advertisedUrl(binding: Binding, port: number): string {
  const address = advertisedAddress(binding, port);
  return address.includes('://') ? address : `ws://${address}`;
}
