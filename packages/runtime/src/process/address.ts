import { isIPv6 } from 'node:net';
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

/** Nobody can dial a wildcard, so it stands for the machine's first outward address. */
function reachableHost(host: string): string {
  if (!isWildcard(host)) return host;
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((found) => found?.family === 'IPv4' && !found.internal)?.address ?? '127.0.0.1';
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
