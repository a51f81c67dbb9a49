import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { lacksOpenssl, TestAuthority } from '@kiwano/runtime/testing/certificates';
import { expect, onTestFinished, test } from 'vitest';

const BIN = fileURLToPath(new URL('../../../dist/kiwano.js', import.meta.url));

/** For what waits for Node to start, which is slow on a busy machine. */
const PATIENTLY = { timeout: 40_000 };

function kiwano(args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args.map(String)], { env });
  onTestFinished(() => child.kill('SIGKILL'));
  const run = { child, output: '', ended: once(child, 'close').then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  return run;
}

test.each([
  [['--host', '0.0.0.0'], '--fleet-secret'],
  [['--fleet-tls-cert', 'none', '--fleet-tls-key', 'none', '--fleet-tls-ca', 'none'], '--fleet-tls-cert'],
])('%j exits 2 with one line', async (flags, name) => {
  const run = kiwano(['allocator', '--redis', `redis://127.0.0.1:${await freePort()}`, ...flags]);
  expect(await run.ended).toBe(2);
  expect(run.output).toMatch(new RegExp(`^kiwano: ${name}.*\n$`));
});

test.skipIf(lacksPrivateRedis() || lacksOpenssl())(
  'a fleet in mid-rotation, with TLS everywhere, splits past a stranger and logs no secret',
  { timeout: 120_000 },
  async () => {
    const authority = new TestAuthority();
    onTestFinished(() => authority.remove());
    const tls = authority.issue('kiwano');
    const redis = await PrivateRedis.configure({ tls, config: ['requirepass hush-redis', 'tls-auth-clients no'] });
    onTestFinished(() => redis.stop());
    await redis.start();
    const shared = {
      KIWANO_REDIS: redis.url.replace('//', '//:hush-redis@'),
      KIWANO_REDIS_TLS_CA: tls.ca,
      KIWANO_REDIS_TLS_NAME: 'kiwano',
      KIWANO_FLEET_SECRET: 'hush-old',
      KIWANO_FLEET_TLS_CERT: tls.cert,
      KIWANO_FLEET_TLS_KEY: tls.key,
      KIWANO_FLEET_TLS_CA: tls.ca,
      KIWANO_API_KEY: 'hush-api',
      KIWANO_ANONYMOUS: 'true',
      KIWANO_SPLIT_AT: '20',
      KIWANO_DRAIN_TIMEOUT_MS: '0',
      KIWANO_LOG_LEVEL: 'debug',
    };
    const rotated = { KIWANO_FLEET_SECRET: 'hush-new', KIWANO_FLEET_SECRET_PREVIOUS: 'hush-old' };
    const role = (name, env = {}) => kiwano([name], { ...shared, ...env });
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;

    // As the oldest shard, the stranger would be the first choice.
    const stranger = role('shard', { KIWANO_FLEET_SECRET: 'hush-wrong' });
    await expect.poll(() => stranger.output, PATIENTLY).toContain('shard listening');
    const lockedOut = role('dispatcher', { KIWANO_REDIS_PASSWORD: 'hush-guess' });
    const members = [role('shard'), role('shard', rotated), role('dispatcher', rotated), role('proxy')];
    const allocator = role('allocator', { KIWANO_PORT: String(port) });
    const hosted = async () => {
      const reply = await fetch(`${url}/v1/fleet`, { headers: { authorization: 'Bearer hush-api' } });
      return (await reply.json()).shards.map((shard) => shard.hosted > 0);
    };
    await expect.poll(() => fetch(`${url}/v1/connect`).then(({ ok }) => ok), PATIENTLY).toBe(true);
    await expect.poll(hosted, PATIENTLY).toHaveLength(3);
    const swarm = kiwano(['swarm', '--url', url, '--avatars', 30, '--seconds', 60]);
    await expect.poll(hosted, PATIENTLY).toEqual([false, true, true]);
    swarm.child.kill('SIGKILL');

    await expect.poll(() => lockedOut.output).toContain('WRONGPASS');
    for (const run of [...members, stranger])
      await expect.poll(() => run.output.match(/--fleet-secret/g)).toHaveLength(1);
    for (const run of [stranger, lockedOut, allocator, ...members]) {
      run.child.kill('SIGTERM');
      await run.ended;
      expect(run.output).not.toContain('hush');
      expect(run.output).not.toContain(readFileSync(tls.key, 'utf8').split('\n')[2]);
    }
  },
);
