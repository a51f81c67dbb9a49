import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { RedisKeys } from './redis-keys.ts';
import { RedisLink } from './redis-link.ts';
import { lacksPrivateRedis, PrivateCluster, PrivateRedis } from './testing.ts';

const PATIENTLY = { timeout: 30_000 };
const SCRIPTS = { count: `redis.call('INCR', KEYS[1]) return redis.call('INCR', KEYS[2])` };
const TAGS = ['', '{', '}', '{}', '}{a}', '\ud800', ...Array.from({ length: 20 }, (_, i) => `tag${i}`)];

function open(access, world = '{a}{}') {
  const log = { info: vi.fn(), warn: vi.fn() };
  const link = new RedisLink(access, log, SCRIPTS);
  onTestFinished(() => link.close());
  const keys = new RedisKeys({ ...access, world });
  const count = (tag) => link.run('count', [keys.key(tag, 'one', '{x}'), keys.key(tag, 'other', '{y}')], []);
  return { link, log, countAll: () => Promise.all(TAGS.map(count)) };
}

test('keys on one Redis have no tag', () => {
  expect(new RedisKeys({ world: 'w' }).key('tag', 'ban', 'ada')).toBe('kiwano:"w":ban:"ada"');
});

describe.skipIf(lacksPrivateRedis())('Redis Cluster', () => {
  let cluster;
  beforeAll(async () => {
    cluster = await PrivateCluster.start({ replicas: true, config: ['user game on >hunter2 ~kiwano:* +@all'] });
  }, 90_000);
  afterAll(() => cluster?.stop());

  test('the wrong mode is named, either way round', async () => {
    const plain = open({ url: cluster.url });
    await vi.waitUntil(() => plain.link.connected, PATIENTLY);
    await expect(plain.countAll()).rejects.toThrow('it is a node of a Redis Cluster');
    expect(plain.log.warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('add --redis-cluster'));

    const single = await (await PrivateRedis.create()).start();
    onTestFinished(() => single.stop());
    const { log } = open({ url: single.url, cluster: { others: [] } });
    await expect.poll(() => log.warn.mock.calls[0]?.[0], PATIENTLY).toContain('leave out --redis-cluster');
  });

  test('a wrong password is named', async () => {
    const { log } = open({ ...cluster.access, url: cluster.url.replace('//', '//game:wrong@') });
    await expect.poll(() => log.warn.mock.calls.join(), PATIENTLY).toContain('check the user and password');
  });

  test('a cluster that is not up yet, or has been down as a whole, is reached when it is back', async () => {
    const own = await PrivateCluster.start();
    onTestFinished(() => own.stop());
    const early = open(own.access);
    await vi.waitUntil(() => early.link.connected, PATIENTLY);
    await Promise.all(own.primaries.map((node) => node.kill()));
    const late = open(own.access);
    await vi.waitUntil(() => !early.link.connected && late.log.warn.mock.calls.length > 0, PATIENTLY);
    // Long enough for the first link to give up the nodes that it knows, which is no condition of the test.
    await sleep(1200);
    await Promise.all(own.primaries.map((node) => node.start()));
    for (const { countAll } of [early, late]) await expect.poll(countAll, PATIENTLY).toHaveLength(TAGS.length);
  });

  test('keys of any tag stay together and spread, through a resharding and a failover', async () => {
    const { link, countAll } = open({ ...cluster.access, url: cluster.url.replace('//', '//game:hunter2@') });
    await vi.waitUntil(() => link.connected, PATIENTLY);
    expect(await countAll()).toEqual(TAGS.map(() => 1));
    for (const keys of await cluster.keys()) expect(keys).not.toEqual([]);

    expect(await cluster.reshard(1, 2)).toBeGreaterThan(0);
    expect(await countAll()).toEqual(TAGS.map(() => 2));

    const onConnect = vi.fn();
    link.onConnect(onConnect);
    await cluster.failOver(0);
    await vi.waitUntil(() => onConnect.mock.calls.length > 0, PATIENTLY);
    expect(await countAll()).toEqual(TAGS.map(() => 3));
  });
});
