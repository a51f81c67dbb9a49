import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { UsageError } from '../errors.ts';
import { lacksOpenssl, TestAuthority } from '../testing/certificates.ts';
import { TlsFiles } from '../tls-files.ts';
import { CORE_SETTINGS } from './catalog.ts';

const shard = (flags) => CORE_SETTINGS.read('shard', { redis: 'redis://127.0.0.1', ...flags });

afterEach(() => vi.useRealTimers());

test.each(['127.0.0.1', '127.8.0.1', '::1', 'localhost'])('%s needs no secret', (host) => {
  expect(shard({ host }).host).toBe(host);
});

test.each([
  ...['0.0.0.0', '::', '10.0.0.1', '127.example.com', '1::1'].map((host) => [{ host }, '--fleet-secret (or KIWANO_']),
  [{ fleetSecret: ' \n' }, '--fleet-secret must be'],
  [{ fleetSecretPrevious: 'old' }, '--fleet-secret-previous needs --fleet-secret'],
  [{ fleetTlsCa: 'ca.pem' }, '--fleet-tls-ca needs --fleet-tls-cert and --fleet-tls-key'],
  [{ fleetTlsKey: '-----BEGIN PRIVATE KEY-----' }, /^--fleet-tls-key must be the path of a file$/],
  [{ redisTlsCa: 'ca.pem' }, 'rediss://'],
  [{ redisSentinels: 'a:1, b:2' }, 'needs --redis-sentinel-name'],
  [{ redisSentinels: 'a' }, 'must be host:port'],
  [{ redisClusterNodes: 'a:1' }, 'needs --redis-cluster'],
  [{ redisCluster: 'true', redisSentinelName: 'main' }, 'cannot go with --redis-sentinel-name'],
  [{ redisCluster: 'true', redis: 'redis://127.0.0.1/2' }, 'has only database 0'],
])('%j is refused', (flags, message) => {
  expect(() => shard(flags)).toThrow(UsageError);
  expect(() => shard(flags)).toThrow(message);
});

test('dev needs no secret, and one from a file loses its line break', () => {
  expect(CORE_SETTINGS.read('dev', { host: '0.0.0.0' }).fleetSecret).toBeUndefined();
  expect(shard({ host: '0.0.0.0', fleetSecret: '\ufeffa b\r\n' }).fleetSecret).toBe('a b');
});

describe.skipIf(lacksOpenssl())('TLS files', () => {
  function setUp() {
    const authority = new TestAuthority();
    onTestFinished(() => authority.remove());
    const own = authority.issue('kiwano');
    const log = { info: vi.fn(), warn: vi.fn() };
    const flags = { fleetTlsCert: own.cert, fleetTlsKey: own.key, fleetTlsCa: own.ca };
    return { authority, own, log, load: (more = {}) => new TlsFiles('fleet', shard({ ...flags, ...more }), log) };
  }

  test('read the same with a byte-order mark and CRLF', () => {
    const { own, load } = setUp();
    const { pems } = load().current();
    for (const path of Object.values(own)) {
      writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`);
    }
    expect(load().current().pems).toEqual(pems);
  });

  test('that will not do are named, with the cause', () => {
    const { authority, own, load } = setUp();
    const damaged = join(authority.folder, 'damaged');
    writeFileSync(damaged, readFileSync(own.ca, 'utf8').replace(/\n.*\n/, '\n'));
    for (const [flags, message] of [
      [{ fleetTlsCa: join(authority.folder, 'none') }, /^--fleet-tls-ca ".*none": there is no such file$/],
      [{ fleetTlsCert: authority.folder }, 'this is a folder'],
      [{ fleetTlsCert: own.key }, 'holds no PEM certificate'],
      [{ fleetTlsKey: own.cert }, '--fleet-tls-key: it holds no PEM private key'],
      [{ fleetTlsKey: authority.issue('kiwano').key }, 'not the key of --fleet-tls-cert'],
      [{ fleetTlsCa: damaged }, 'damaged'],
      [{ fleetTlsName: 'other' }, 'it is for "DNS:kiwano", not other; set --fleet-tls-name'],
    ]) {
      expect(() => load(flags)).toThrow(message);
    }
    vi.setSystemTime(Date.now() + 2 * 86_400_000);
    expect(load).toThrow('it expired');
  });

  test('that are half renewed are passed over, with one line', () => {
    vi.useFakeTimers();
    const { authority, own, log, load } = setUp();
    const [files, next] = [load(), authority.issue('kiwano')];
    const later = () => vi.advanceTimersByTime(1000) && files.current();
    const before = files.current();
    writeFileSync(own.cert, readFileSync(next.cert));
    for (let i = 0; i < 2; i++) expect(later()).toBe(before);
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('stay in use'));
    writeFileSync(own.key, readFileSync(next.key));
    expect(later().pems.cert).toBe(readFileSync(next.cert, 'utf8'));
  });
});
