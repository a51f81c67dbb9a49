import { expect, test } from 'vitest';
import { advertisedAddress, advertisedUrl } from './address.ts';

test.each([
  [{ host: '127.0.0.1' }, 'ws://127.0.0.1:80'],
  [{ host: '::1' }, 'ws://[::1]:80'],
  [{ host: '0.0.0.0', advertise: 'proxy-1:9' }, 'ws://proxy-1:9'],
  [{ host: '0.0.0.0', advertise: 'wss://example.com/a' }, 'wss://example.com/a'],
])('%j is reached at %s', (binding, url) => expect(advertisedUrl(binding, 80)).toBe(url));

test('a wildcard is never advertised', () => {
  expect(advertisedAddress({ host: '0.0.0.0' }, 80)).toMatch(/^[1-9][\d.]+:80$/);
});
