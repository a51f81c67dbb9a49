import { readFileSync } from 'node:fs';
import { connect } from '@kiwano/client';
import { PrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { TestAuthority } from '@kiwano/runtime/testing/certificates';
import { expect, onTestFinished, test } from 'vitest';
import { kiwano } from '../e2e/replay/run-kiwano.ts';
import { listingOf } from '../support/role-fleet.ts';
import { PRODUCTION, render, secret } from './chart.ts';
import { startEdge } from './edge.ts';
import { LocalFleet, lacksLocalFleet } from './local-fleet.ts';

const JWT_SECRET = 'a secret of at least thirty-two characters';

async function startRedis(tls, ...config) {
  const redis = await PrivateRedis.configure({ tls, config: ['tls-auth-clients no', ...config] });
  onTestFinished(() => redis.stop());
  return redis.start();
}

test.skipIf(lacksLocalFleet('haproxy', 'openssl'))(
  'the production values play, with tokens, TLS, Sentinel and Gateway routes up to the last proxy',
  { timeout: 120_000 },
  async () => {
    const authority = new TestAuthority();
    onTestFinished(() => authority.remove());
    const [redisTls, { cert, key, ca }] = [authority.issue('redis.example.com'), authority.issue('kiwano')];
    const primary = await startRedis(redisTls, 'requirepass first');
    const watch = [`sentinel monitor mymaster 127.0.0.1 ${primary.port} 1`, 'sentinel auth-pass mymaster first'];
    const sentinel = await startRedis(redisTls, 'requirepass second', ...watch);

    const port = await freePort();
    const publicUrl = `http://localhost:${port}`;
    const values = {
      publicUrl,
      ingress: { enabled: false },
      httpRoute: { enabled: true, parentRefs: [{ name: 'gateway' }] },
      redis: { url: sentinel.url, sentinel: { addresses: [`127.0.0.1:${sentinel.port}`] } },
    };
    const manifests = await render(values, PRODUCTION);
    const authorityFile = { 'ca.crt': readFileSync(ca) };
    manifests.objects.push(
      secret('kiwano-tokens', { 'jwt-secret': JWT_SECRET }),
      secret('kiwano-keys', { 'api-key': 'key', 'fleet-secret': 'shared' }),
      secret('kiwano-redis', { 'redis-password': 'first', 'redis-sentinel-password': 'second' }),
      secret('kiwano-redis-ca', authorityFile),
      secret('kiwano-fleet-tls', { ...authorityFile, 'tls.crt': readFileSync(cert), 'tls.key': readFileSync(key) }),
    );
    const fleet = new LocalFleet(manifests);
    onTestFinished(() => fleet.workshop.close());
    const { maxReplicas } = manifests.all('HorizontalPodAutoscaler')[0].spec;
    await fleet.start({ allocator: [0], dispatcher: [0], shard: [0], proxy: [2, maxReplicas - 1] });
    await startEdge(fleet, port);

    await expect.poll(() => fleet.pods('allocator')[0].metric('kiwano_allocator_proxies{')).toBe(2);
    const token = (await kiwano(['token', 'ada'], { KIWANO_JWT_SECRET: JWT_SECRET })).stdout.trim();
    const { proxies } = await listingOf(publicUrl, 'key');
    expect(proxies).toHaveLength(2);
    for (const { id, url } of proxies) {
      const pod = fleet.pods('proxy').find(({ process }) => process.output.includes(`"id":"${id}"`));
      const avatar = await connect(url, { x: 0, y: 0, token });
      expect(await pod.metric('kiwano_proxy_connections{')).toBe(1);
      await avatar.leave();
    }

    await expect(connect(publicUrl, { x: 0, y: 0 })).rejects.toMatchObject({ code: 'unauthorized' });
    expect(await fleet.helmTest()).toContain('saw each other and passed a message');
    await expect(fleet.add('proxy', maxReplicas)).rejects.toThrow('raise proxy.maxReplicas');
  },
);
