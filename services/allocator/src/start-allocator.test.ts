import { SETTINGS, Stores } from '@kiwano/features';
import { RedisRegistry } from '@kiwano/registry';
import { MemoryRegistry } from '@kiwano/registry/pure';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { createRoleContext } from '@kiwano/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../../packages/runtime/src/process/system-clock.ts';
import { startAllocator } from './index.ts';

const lasting = { resumeGraceMs: 0, memberTtlMs: 600_000 };
const withKey = { headers: { authorization: 'Bearer key' } };
const proxy = (id, connections = 0) => ({ id, url: `ws://${id}`, connections, accepting: true });

async function start(registry, overrides) {
  const settings = { ...SETTINGS.defaults('allocator'), port: 0, logLevel: 'silent', apiKey: 'key', ...overrides };
  const context = createRoleContext(settings, { role: 'allocator' });
  const allocator = await startAllocator({ ...context, registry, stores: new Stores(context, 'allocator') });
  onTestFinished(() => allocator.stop({ drain: false }));
  await vi.waitUntil(allocator.ready, 10_000);
  return { ...context, allocator, get: (path, init) => fetch(`http://127.0.0.1:${allocator.port}${path}`, init) };
}

test('a rush is spread so that the proxies end level', async () => {
  const registry = new MemoryRegistry({ ...lasting, clock: SYSTEM_CLOCK });
  await registry.announce('proxy', proxy('a', 20));
  await registry.announce('proxy', proxy('b'));
  const { get, metrics } = await start(registry);
  const replies = await Promise.all(Array.from({ length: 60 }, async () => (await get('/v1/connect')).json()));
  expect(replies.filter(({ url }) => url === 'ws://a')).toHaveLength(20);
  expect(replies.filter(({ url }) => url === 'ws://b')).toHaveLength(40);
  expect(await metrics.metrics()).toContain('kiwano_allocator_allocations_total{result="ok",role="allocator"} 60');
});

test('a client can name a proxy to avoid, in any spelling of its URL', async () => {
  const registry = new MemoryRegistry({ ...lasting, clock: SYSTEM_CLOCK });
  await registry.announce('proxy', proxy('a', 20));
  await registry.announce('proxy', proxy('b'));
  const { get } = await start(registry);
  const named = async (avoid) => (await (await get(`/v1/connect?${new URLSearchParams({ avoid })}`)).json()).url;
  expect([await named('ws://b:80/'), await named('nonsense')]).toEqual(['ws://a', 'ws://b']);
});

test('with no proxy, any origin is told when to try again', async () => {
  const { get } = await start(new MemoryRegistry({ ...lasting, clock: SYSTEM_CLOCK }));
  const reply = await get('/v1/connect');
  expect(reply.status).toBe(503);
  expect(Object.fromEntries(reply.headers)).toMatchObject({
    'retry-after': '1',
    'access-control-allow-origin': '*',
    'access-control-expose-headers': 'retry-after',
    'cache-control': 'no-store',
  });
  const preflight = await get('/v1/connect', { method: 'OPTIONS' });
  expect([preflight.status, preflight.headers.get('access-control-allow-origin')]).toEqual([204, '*']);
});

test('/v1/fleet lists shards and proxies', async () => {
  const registry = new MemoryRegistry({ ...lasting, clock: SYSTEM_CLOCK });
  const shard = { id: 's', address: 's:1', status: 'active', hosted: 5, outBorder: 2, transfers: 7 };
  await registry.announce('shard', { ...shard, barycenter: null, busy: 0, late: false, geometry: 'plane', k: 3 });
  await registry.announce('proxy', proxy('a', 5));
  const { get } = await start(registry);
  expect(await (await get('/v1/fleet', withKey)).json()).toEqual({
    shards: [shard],
    proxies: [{ id: 'a', url: 'ws://a', connections: 5 }],
  });
});

test.each([
  ['key', undefined],
  ['key', 'Bearer ke'],
  ['key', 'key'],
  [undefined, 'Bearer undefined'],
  [undefined, 'Bearer '],
])('with the API key %s, /v1/fleet refuses "%s"', async (apiKey, authorization) => {
  const { get } = await start(new MemoryRegistry({ ...lasting, clock: SYSTEM_CLOCK }), { apiKey });
  expect((await get('/v1/fleet', { headers: authorization ? { authorization } : {} })).status).toBe(401);
});

test.skipIf(lacksPrivateRedis())(
  'without Redis it hands out its last proxies for a minute, but no stale fleet',
  async () => {
    const redis = await (await PrivateRedis.create()).start();
    onTestFinished(() => redis.stop());
    const registry = new RedisRegistry({
      clock: SYSTEM_CLOCK,
      ...lasting,
      url: redis.url,
      world: 'test',
      log: { info() {}, warn() {} },
    });
    onTestFinished(() => registry.close());
    await vi.waitUntil(() => registry.connected, 10_000);
    await registry.announce('proxy', proxy('a'));
    const { get, allocator } = await start(registry);

    await redis.stop();
    await expect.poll(async () => (await get('/v1/fleet', withKey)).status).toBe(503);
    expect(await (await get('/v1/connect')).json()).toEqual({ url: 'ws://a' });
    expect(allocator.ready()).toBe(true);

    const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 60_000);
    onTestFinished(() => later.mockRestore());
    expect((await get('/v1/connect')).status).toBe(503);
    expect(allocator.ready()).toBe(false);
  },
);
