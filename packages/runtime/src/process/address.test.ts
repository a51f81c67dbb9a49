import { Server } from 'node:net';
import { networkInterfaces } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { advertisedAddress, advertisedUrl, bindableHost } from './address.ts';

vi.mock('node:os', { spy: true });

test.each([
  [{ host: '127.0.0.1' }, 'ws://127.0.0.1:80'],
  [{ host: '::1' }, 'ws://[::1]:80'],
  [{ host: '0.0.0.0', advertise: 'proxy-1:9' }, 'ws://proxy-1:9'],
  [{ host: '0.0.0.0', advertise: 'wss://example.com/a' }, 'wss://example.com/a'],
])('%j is reached at %s', (binding, url) => expect(advertisedUrl(binding, 80)).toBe(url));

test('a wildcard is never advertised', () => {
  expect(advertisedAddress({ host: '0.0.0.0' }, 80)).toMatch(/^[1-9][\d.]+:80$/);
});

test.each([
  ['::', ['fe80::1', 'fd00::7'], '[fd00::7]:80'],
  ['::', ['169.254.172.2', 'fd00::7'], '[fd00::7]:80'],
  ['::', ['fd00::7', '10.0.0.7'], '10.0.0.7:80'],
  ['0.0.0.0', ['fd00::7'], '127.0.0.1:80'],
])('bound to %s on a machine with %j, it advertises %s', (host, addresses, expected) => {
  const eth0 = addresses.map((address) => ({
    address,
    family: address.includes(':') ? 'IPv6' : 'IPv4',
    scopeid: address.startsWith('fe80') ? 2 : 0,
  }));
  vi.mocked(networkInterfaces).mockReturnValueOnce({ eth0 });
  expect(advertisedAddress({ host }, 80)).toBe(expected);
});

test('on a kernel without IPv6, only the wildcard gives way to that of IPv4', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen').mockImplementation(function () {
    process.nextTick(() => this.emit('error', Object.assign(new Error(), { code: 'EAFNOSUPPORT' })));
    return this;
  });
  onTestFinished(() => listen.mockRestore());
  expect(await bindableHost('::')).toBe('0.0.0.0');
  expect(await bindableHost('::1')).toBe('::1');
});
