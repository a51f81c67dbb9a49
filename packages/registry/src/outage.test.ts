import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SYSTEM_CLOCK } from '../../runtime/src/process/system-clock.ts';
import { ClaimKeeper } from './claim-keeper.ts';
import { keepAnnounced, watchMembers } from './membership.ts';
import { keyIn } from './redis-keys.ts';
import { RedisRegistry } from './redis-registry.ts';
import { RegistryUnavailableError } from './registry.ts';
import { lacksPrivateRedis, PrivateRedis } from './testing.ts';

const dispatcher = (id) => ({ id, address: `${id}:1` });
const connected = (registry, wanted = true) => vi.waitUntil(() => registry.connected === wanted, 10_000);

/** Stops when the test ends. */
function kept(thing) {
  onTestFinished(() => thing.stop());
  return thing;
}

function open(url) {
  const log = { info: vi.fn(), warn: vi.fn() };
  const registry = new RedisRegistry({ clock: SYSTEM_CLOCK, url, world: 'test', resumeGraceMs: 60_000, log });
  onTestFinished(() => registry.close());
  return { registry, log };
}

async function running() {
  const redis = await kept(await PrivateRedis.create()).start();
  const { registry } = open(redis.url);
  await connected(registry);
  return { redis, registry };
}

describe.skipIf(lacksPrivateRedis())('when Redis is away', () => {
  test('a member that starts first says so once, and appears when Redis does', async () => {
    const redis = kept(await PrivateRedis.create('--requirepass', 'hunter2'));
    const { registry, log } = open(redis.url.replace('//', '//:hunter2@'));
    const report = vi.fn(() => dispatcher('d'));
    const announcement = kept(keepAnnounced(registry, 'dispatcher', report));
    const onList = vi.fn();
    kept(watchMembers(registry, 'dispatcher', onList));
    await expect.poll(() => report.mock.calls.length).toBeGreaterThan(3);
    expect(announcement.announced).toBe(false);
    expect(onList).not.toHaveBeenCalled();

    await redis.start();
    await expect.poll(() => onList.mock.lastCall?.[0]).toMatchObject([dispatcher('d')]);
    expect(announcement.announced).toBe(true);
    expect(log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/ECONNREFUSED.*--redis/));
    expect(log.warn.mock.lastCall[0]).not.toContain('hunter2');
  });

  test.each([
    ['a wrong password', '//:hunter2@'],
    ['no password', '//'],
  ])('%s is named as the cause', async (_, credentials) => {
    const redis = await kept(await PrivateRedis.create('--requirepass', 'other')).start();
    const { registry, log } = open(redis.url.replace('//', credentials));
    await expect.poll(() => log.warn.mock.lastCall?.[0]).toContain('check the user and password in --redis');
    expect(log.warn.mock.lastCall[0]).not.toContain('hunter2');
    await expect(registry.members('shard')).rejects.toThrow(RegistryUnavailableError);
  });

  test('a watcher gives members one expiry to return to an empty Redis', async () => {
    const { redis, registry } = await running();
    await registry.announce('dispatcher', dispatcher('gone'));
    kept(keepAnnounced(registry, 'dispatcher', () => dispatcher('alive')));
    const lists = [];
    kept(watchMembers(registry, 'dispatcher', (list) => lists.push(list.map(({ id }) => id))));
    await expect.poll(() => lists.at(-1)).toEqual(['alive', 'gone']);
    await redis.stop();
    await connected(registry, false);
    lists.length = 0;

    await redis.start();
    await expect.poll(() => lists.at(-1)).toEqual(['alive']);
    expect(lists[0]).toEqual(['alive', 'gone']);
  });

  test('a keeper rebuilds its claims in an empty Redis, and connections still grow', async () => {
    const { redis, registry } = await running();
    const keeper = kept(new ClaimKeeper(registry, { proxy: 'p1', onLost: expect.unreachable }));
    await keeper.claim('stays');
    const before = await keeper.claim('leaves');
    await redis.stop();
    await connected(registry, false);
    keeper.release('leaves', before.connection);
    await expect(keeper.claim('late')).rejects.toThrow(RegistryUnavailableError);

    await redis.start();
    await connected(registry);
    expect(await registry.claim({ id: 'stays', proxy: 'p2', nonce: 'a' })).toEqual({ taken: true });
    const after = await registry.claim({ id: 'leaves', proxy: 'p2', nonce: 'b' });
    expect(after.connection).toBeGreaterThan(before.connection);
  });

  test('a keeper hears of a claim that another connection took meanwhile', async () => {
    const { registry } = await running();
    const onLost = vi.fn();
    const keeper = kept(new ClaimKeeper(registry, { proxy: 'p1', onLost }));
    const { connection } = await keeper.claim('ada');
    await registry.refreshClaims('p2', [{ id: 'ada', connection: connection + 1 }]);
    await expect.poll(() => onLost.mock.calls).toEqual([[{ id: 'ada', connection }]]);
    expect(await keeper.claim('ada')).toEqual({ taken: true });
  });

  test('a keeper rebuilds claims that are gone while it stays connected, and lets go of those it has released', async () => {
    const { redis, registry } = await running();
    const raw = new Redis(redis.url);
    onTestFinished(() => raw.disconnect());
    const beats = vi.spyOn(registry, 'heartbeat');
    const keeper = kept(new ClaimKeeper(registry, { proxy: 'p1', onLost: expect.unreachable }));
    await keeper.claim('stays');
    await expect.poll(() => registry.claimsOf('p1')).toEqual(['stays']);
    await vi.waitUntil(() => beats.mock.settledResults.some(({ value }) => value?.known), 10_000);
    // As a failover would leave it: without the heartbeat and one claim, and with one whose release was lost.
    await registry.refreshClaims('p1', [{ id: 'released', connection: 1 }]);
    await raw.del(keyIn('test', 'pulse', 'p1'), keyIn('test', 'online', 'stays'));
    await expect.poll(() => registry.holderOf('stays')).toBe('p1');
    await expect.poll(() => raw.pttl(keyIn('test', 'online', 'released'))).toBeGreaterThan(0);
    expect(await raw.pttl(keyIn('test', 'online', 'stays'))).toBe(-1);
  });

  test('a frozen Redis fails calls in time, and leaves no id locked once it wakes', async () => {
    const { redis, registry } = await running();
    const keeper = kept(new ClaimKeeper(registry, { proxy: 'p1', onLost: expect.unreachable }));
    const { connection } = await keeper.claim('leaves');
    redis.freeze();
    await expect(keeper.claim('unanswered')).rejects.toThrow(RegistryUnavailableError);
    await connected(registry, false);
    keeper.release('leaves', connection);

    redis.thaw();
    await connected(registry);
    for (const id of ['leaves', 'unanswered']) {
      await expect.poll(() => registry.claim({ id, proxy: 'p2', nonce: id })).toMatchObject({ taken: false });
    }
  });
});
