import { copyFileSync } from 'node:fs';
import { SETTINGS } from '@kiwano/features';
import { RedisRegistry, redisAccess } from '@kiwano/registry';
import { lacksPrivateRedis, PrivateCluster, PrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { lacksOpenssl, TestAuthority } from '@kiwano/runtime/testing/certificates';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SYSTEM_CLOCK } from '../../runtime/src/process/system-clock.ts';

const PASSWORD = 'hunter2/%@#';

function issue() {
  const authority = new TestAuthority();
  onTestFinished(() => authority.remove());
  return authority.issue('redis.example');
}

async function start(tls, ...config) {
  const redis = await PrivateRedis.configure({ tls, config });
  onTestFinished(() => redis.stop());
  return redis.start();
}

function open(flags) {
  const warnings = [];
  const log = { info() {}, warn: (line) => warnings.push(line) };
  const access = redisAccess({ settings: SETTINGS.read('shard', flags), log });
  const registry = new RedisRegistry({ clock: SYSTEM_CLOCK, ...access, world: 'test', resumeGraceMs: 0, log });
  onTestFinished(() => registry.close());
  const write = () => registry.holdLease('lease', 'me', 1000);
  // After a stall of 2 s, Sentinel starts no failover for 30 s.
  return { registry, warnings, writes: () => expect.poll(write, { timeout: 80_000 }).toBe(true) };
}

const trusting = ({ cert, key, ca }) => ({
  redisTlsCa: ca,
  redisTlsName: 'redis.example',
  redisTlsCert: cert,
  redisTlsKey: key,
});

describe.skipIf(lacksPrivateRedis() || lacksOpenssl())('a guarded Redis', { timeout: 120_000 }, () => {
  test('takes a user, an escaped password and a database from the URL', async () => {
    const { port } = await start(undefined, 'user default off', `user game on >${PASSWORD} ~* +@all`);
    const { writes, warnings } = open({ redis: `redis://game:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}/3` });
    await writes();
    expect(warnings).toEqual([]);
  });

  test.each([
    ['a wrong password', { redisPassword: 'hunter3' }, '--redis-password'],
    ['an unknown authority', { redisTlsCa: undefined }, 'set --redis-tls-ca'],
    ['another name', { redisTlsName: undefined }, 'set --redis-tls-name'],
  ])('over TLS, %s gets one line', async (_, mistake, advice) => {
    const tls = issue();
    const { url } = await start(tls, `requirepass "${PASSWORD}"`);
    const right = { redis: url, redisPassword: PASSWORD, ...trusting(tls) };
    const { warnings } = open({ ...right, ...mistake });
    await open(right).writes();
    await expect.poll(() => warnings).toEqual([expect.stringContaining(advice)]);
    expect(warnings[0]).not.toContain('hunter');
  });

  test('a missing client certificate is named, whether the alert or the reset comes first', async () => {
    const tls = issue();
    const { warnings } = open({ redis: (await start(tls)).url, redisTlsCa: tls.ca, redisTlsName: 'redis.example' });
    await expect.poll(() => warnings[0]).toContain('--redis-tls-cert');
  });

  test('a URL without TLS is told of rediss', async () => {
    const { port } = await start(issue());
    const { warnings } = open({ redis: `redis://127.0.0.1:${port}` });
    await expect.poll(() => warnings).toEqual([expect.stringContaining('rediss://')]);
  });

  test('a refusal after an outage is said too', async () => {
    const redis = await PrivateRedis.create('--requirepass', PASSWORD);
    onTestFinished(() => redis.stop());
    const { warnings } = open({ redis: redis.url });
    await expect.poll(() => warnings).toHaveLength(1);
    await redis.start();
    await expect.poll(() => warnings.slice(1)).toEqual([expect.stringContaining('--redis-password')]);
  });

  test('a replaced authority is picked up', async () => {
    const [tls, stale] = [issue(), issue()];
    const { url } = await start(tls);
    const { warnings, writes } = open({ redis: url, ...trusting(tls), redisTlsCa: stale.ca });
    await expect.poll(() => warnings).toHaveLength(1);
    copyFileSync(tls.ca, stale.ca);
    await writes();
  });

  test('a cluster is reached over TLS and with a password, through a second node', async () => {
    const tls = issue();
    const cluster = await PrivateCluster.start({ tls, config: [`user game on >${PASSWORD} ~* +@all`] });
    onTestFinished(() => cluster.stop());
    const flags = {
      ...trusting(tls),
      redis: `rediss://game@127.0.0.1:${await freePort()}`,
      redisPassword: PASSWORD,
      redisCluster: 'true',
      redisClusterNodes: cluster.access.cluster.others[0],
    };
    await open(flags).writes();
    const { warnings } = open({ ...flags, redisTlsCa: undefined });
    await expect.poll(() => warnings).toContainEqual(expect.stringContaining('set --redis-tls-ca'));
  });

  test('Sentinel leads to the primary, over TLS and with passwords, and then to its successor', async () => {
    const tls = issue();
    const common = [`requirepass "${PASSWORD}"`, `masterauth "${PASSWORD}"`, 'repl-diskless-sync-delay 0'];
    const primary = await start(tls, ...common);
    const replica = await start(tls, ...common, `replicaof 127.0.0.1 ${primary.port}`);
    const login = { redisPassword: PASSWORD, ...trusting(tls) };
    await expect.poll(() => replica.output).toContain('sync: Finished with success');

    const sentinel = await start(
      tls,
      'requirepass watchword',
      `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
      `sentinel auth-pass main "${PASSWORD}"`,
      `sentinel known-replica main 127.0.0.1 ${replica.port}`,
      'sentinel down-after-milliseconds main 1500',
      'sentinel failover-timeout main 3000',
    );
    const flags = {
      ...login,
      redis: `rediss://127.0.0.1:${await freePort()}`,
      redisSentinels: `127.0.0.1:${sentinel.port}`,
      redisSentinelName: 'main',
      redisSentinelPassword: 'watchword',
    };
    const { writes } = open(flags);
    await writes();
    for (const [mistake, advice] of [
      [{ redisSentinelPassword: 'guess' }, 'check --redis-sentinel-password'],
      [{ redisSentinelPassword: 'guess', redis: sentinel.url, redisSentinels: flags.redis.slice(9) }, '-password'],
      [{ redisSentinelName: 'other' }, '--redis-sentinel-name other'],
      [{ redisTlsCa: undefined }, '--redis-tls-ca'],
    ]) {
      const { warnings, registry } = open({ ...flags, ...mistake });
      await expect.poll(() => warnings).toEqual([expect.stringContaining(advice)]);
      await registry.close();
    }

    await primary.stop();
    await writes();
  });
});
