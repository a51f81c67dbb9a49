import { expect, test } from 'vitest';
import { UsageError } from '../errors.ts';
import { CORE_SETTINGS, defaultFor } from './catalog.ts';

const redis = 'redis://127.0.0.1:6379';

test('a flag beats a variable, which beats the default', () => {
  const settings = CORE_SETTINGS.read('dev', { k: '2' }, { KIWANO_K: '5', KIWANO_SPLIT_AT: '50', KIWANO_TICK_HZ: '' });
  expect(settings).toMatchObject({ k: 2, splitAt: 50, tickHz: 10, maxHosted: undefined });
});

test('defaults can differ by role', () => {
  expect(CORE_SETTINGS.read('dev', {})).toMatchObject({ port: 7400 });
  expect(CORE_SETTINGS.read('proxy', { redis, anonymous: true })).toMatchObject({ port: 0 });
});

test('variables of other roles and unknown variables are ignored, even if they are wrong', () => {
  const env = { KIWANO_SHARDS: 'many', KIWANO_API_KEY: 'key', KIWANO_SERVICE_HOST: 'x', KIWANO_REDIS: redis };
  expect(CORE_SETTINGS.read('shard', {}, env)).toEqual(CORE_SETTINGS.read('shard', { redis }));
});

test.each([
  ['shard', { k: '7' }, '--k must be a whole number from 1 to 6, not "7"'],
  ['shard', { k: '2.5' }, '--k must be'],
  ['shard', { port: '' }, '--port must be'],
  ['shard', { tickHz: '0' }, '--tick-hz must be'],
  ['shard', { lingerMs: '-1' }, '--linger-ms must be'],
  ['shard', { host: 'two\nlines' }, '--host must be an IP address or a host name, not "two\\nlines"'],
  ['shard', { geometry: 'torus' }, '--geometry must be plane or sphere, not "torus"'],
  ['shard', { advertise: 'ws://example.com' }, '--advertise must be host:port for a shard'],
  ['proxy', { advertise: 'fd00::7' }, '--advertise must be'],
  ['proxy', { advertise: 'example.com' }, '--advertise must be'],
  ['proxy', { advertise: 'example.com:70000' }, '--advertise must be'],
  ['proxy', { redis: undefined }, '--redis (or KIWANO_REDIS) is required'],
])('a %s refuses %j', (role, flags, message) => {
  const read = () => CORE_SETTINGS.read(role, { redis, ...flags });
  expect(read).toThrow(UsageError);
  expect(read).toThrow(message);
});

test('a wrong variable is named with its flag', () => {
  expect(() => CORE_SETTINGS.read('dev', {}, { KIWANO_ANONYMOUS: 'maybe' })).toThrow(
    'KIWANO_ANONYMOUS (--anonymous) must be',
  );
});

test.each(['localhost:6379', 'http://:hunter2@host', 'redis://:hunter2%@host', 'redis://:hunter2@host/x', 'redis://'])(
  'the Redis URL %s is refused, and not repeated',
  (url) => {
    expect(() => CORE_SETTINGS.read('shard', { redis: url })).toThrow(/^--redis must be a URL such as .*host\/0$/);
  },
);

test.each([
  ['fd00::7:7400', '[fd00::7]:7400'],
  ['[fd00::7]:7400', '[fd00::7]:7400'],
  ['10.0.0.7:7400', '10.0.0.7:7400'],
])('a shard that is given %s advertises %s', (advertise, expected) => {
  expect(CORE_SETTINGS.read('shard', { redis, advertise }).advertise).toBe(expected);
});

test.each(['wss://play.example.com/a', 'ws://10.0.0.1:80', 'proxy-1:7401', '[::1]:7401'])(
  'a proxy may advertise %s',
  (advertise) => expect(CORE_SETTINGS.read('proxy', { redis, advertise, anonymous: true }).advertise).toBe(advertise),
);

test('every default passes its own validation', () => {
  for (const setting of CORE_SETTINGS.all) {
    for (const value of setting.roles.map((role) => defaultFor(setting, role))) {
      if (value !== undefined) expect(setting.kind.parse(String(value)), setting.flag).toBe(value);
    }
  }
});
