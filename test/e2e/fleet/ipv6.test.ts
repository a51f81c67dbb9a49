import { networkInterfaces } from 'node:os';
import { connect } from '@kiwano/client';
import { PrivateRedis } from '@kiwano/registry/testing';
import { findProgram, freePort, lacks } from '@kiwano/runtime/testing';
import { TestAuthority } from '@kiwano/runtime/testing/certificates';
import { expect, onTestFinished, test } from 'vitest';
import { PATIENTLY } from '../../support/processes.ts';
import { RoleFleet } from '../../support/role-fleet.ts';

// Many containers have no IPv6, and no program brings it.
const hasIPv6 = Object.values(networkInterfaces()).some((all) => all.some(({ address }) => address === '::1'));
const lacksPrograms = lacks('redis-server and openssl', findProgram('redis-server') && findProgram('openssl'));

test.skipIf(lacksPrograms || !hasIPv6).for(['plain', 'TLS'])(
  'a fleet with %s links plays on IPv6 alone, and its proxy takes both families',
  { timeout: 120_000 },
  async (links) => {
    const redis = await PrivateRedis.configure({ config: ['bind ::1'] });
    const variables = { KIWANO_REDIS: `redis://[::1]:${redis.port}`, KIWANO_FLEET_SECRET: 'shared' };
    if (links === 'TLS') {
      const authority = new TestAuthority();
      onTestFinished(() => authority.remove());
      const { cert, key, ca } = authority.issue('kiwano');
      Object.assign(variables, { KIWANO_FLEET_TLS_CERT: cert, KIWANO_FLEET_TLS_KEY: key, KIWANO_FLEET_TLS_CA: ca });
    }
    const fleet = new RoleFleet(redis, variables);
    onTestFinished(() => fleet.stop());
    await redis.start();
    await fleet.add('allocator', { host: '::1' });
    await fleet.add('dispatcher', { host: '::1' });
    // As the chart gives them: the wildcard, and the pod's address without brackets.
    const [shardPort, proxyPort] = [await freePort(), await freePort()];
    await fleet.add('shard', { host: '::', port: shardPort, args: ['--advertise', `::1:${shardPort}`] });
    await fleet.add('proxy', { host: '::', port: proxyPort, args: ['--advertise', `::1:${proxyPort}`] });
    await fleet.ready();
    expect((await fleet.listing()).proxies).toMatchObject([{ url: `ws://[::1]:${proxyPort}` }]);

    const ada = await connect(fleet.url, { id: 'ada', x: 0, y: 0 });
    const bob = await connect(`ws://127.0.0.1:${proxyPort}`, { id: 'bob', x: 1, y: 0 });
    await expect.poll(() => ada.neighbors.has('bob') && bob.neighbors.has('ada'), PATIENTLY).toBe(true);
    await Promise.all([ada.leave(), bob.leave()]);
  },
);
