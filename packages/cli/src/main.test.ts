import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { fileURLToPath } from 'node:url';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };

const BIN = fileURLToPath(new URL(`../../../${manifest.bin.kiwano}`, import.meta.url));
const ROLES = ['allocator', 'proxy', 'dispatcher', 'shard'];

function kiwano(args, env = {}) {
  const child = spawn(process.execPath, [BIN, ...args.map(String)], { env });
  onTestFinished(() => child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const stream of Object.keys(output)) child[stream].on('data', (text) => (output[stream] += text));
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

const readiness = (port) => fetch(`http://127.0.0.1:${port}/readyz`).then(({ status }) => status, String);

test('--version and --help exit 0', async () => {
  expect(await kiwano(['--version']).ended).toMatchObject({ code: 0, stdout: `${manifest.version}\n` });
  const { code, stdout } = await kiwano(['shard', '--help']).ended;
  expect(code).toBe(0);
  expect(stdout).toMatch(/--split-at <n>[^-]*default:\s+5000,\s+env:\s+KIWANO_SPLIT_AT/);
  expect(stdout).not.toContain('--bots');
});

test.each([
  [['dev', '--k', 9], '--k'],
  [['dev', '--shard', 2], '--shard'],
  [['dev', '--port'], '--port'],
  [['dev', '--jwt-secrt=hunter2'], "'--jwt-secrt'"],
  [['shard'], '--redis'],
  [['shard', '--redis', 'localhost'], '--redis'],
  [['sharp'], 'sharp'],
  [['proxy', '--redis', 'redis://127.0.0.1:1'], '--jwt-secret, --jwks-url or --anonymous'],
  [['dev', '--anonymous', '--jwks-url', 'http://127.0.0.1:1'], '--anonymous cannot stand beside --jwks-url'],
  [['dev', '--jwt-audience', 'game'], '--jwt-audience needs'],
  [['dev', '--max-data-bytes', 100_000], '--max-frame-bytes'],
  [['token', 'ada'], '--jwt-secret'],
  [['token', 'ada', '--jwt-secret', 'short'], '--jwt-secret must be at least 32 characters[^"]*end'],
  [['token', 'ada', '--trusted', '{name:1}'], '--trusted must be JSON'],
  [['token', 'ada', '--grants', 'admin'], '--grants'],
])('%j exits 2 with one line that names %s', async (args, name) => {
  const { code, stderr } = await kiwano(args).ended;
  expect(code).toBe(2);
  expect(stderr).toMatch(new RegExp(`^kiwano: .*${name}.*\n$`));
});

test.each([...['dev', ...ROLES, 'arbiter', 'simulator'].map((role) => [role, '--port']), ['proxy', '--admin-port']])(
  '%s exits 1 with one line when its %s is taken',
  async (role, flag) => {
    const squatter = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => squatter.close());
    await once(squatter, 'listening');
    const { port } = squatter.address();
    const redis = `redis://127.0.0.1:${await freePort()}`;
    const env = { KIWANO_ANONYMOUS: 'true', KIWANO_REDIS: redis, KIWANO_SIMULATE: 'boids' };
    expect(await kiwano([role, flag, port], env).ended).toMatchObject({
      code: 1,
      stderr: `kiwano: 127.0.0.1:${port} is taken: stop what uses it, or choose another ${flag}\n`,
    });
  },
);

test('dev prints its address and a key that works, and exits 0 on SIGINT', async () => {
  const { child, output, ended } = kiwano(['dev', '--port', 0, '--bots', 5]);
  await expect.poll(() => output.stdout).toContain('4 shards, 2 proxies and 5 bots');
  const [, authorization, url] = /Authorization: (.*)" (\S+)/.exec(output.stdout);
  expect((await fetch(url, { headers: { authorization } })).status).toBe(200);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
});

test.skipIf(lacksPrivateRedis())('roles wait for Redis, say so once, and exit 0 on SIGTERM', async () => {
  const redis = await PrivateRedis.create('--requirepass', 'hunter2');
  onTestFinished(() => redis.stop());
  const env = { KIWANO_REDIS: redis.url.replace('//', '//:hunter2@'), KIWANO_PORT: '0', KIWANO_ANONYMOUS: 'true' };
  const roles = [];
  for (const role of ROLES) {
    const adminPort = await freePort();
    roles.push({ adminPort, ...kiwano([role, '--admin-port', adminPort], env) });
  }
  for (const { adminPort, output } of roles) {
    await expect.poll(() => output.stderr).toContain('cannot use Redis');
    expect(await readiness(adminPort)).toBe(503);
  }

  await redis.start();
  for (const { adminPort } of roles) await expect.poll(() => readiness(adminPort)).toBe(200);
  for (const { child, ended } of roles) {
    child.kill('SIGTERM');
    const { code, stderr } = await ended;
    expect(code).toBe(0);
    expect(stderr.match(/cannot use Redis/g)).toHaveLength(1);
    expect(stderr).not.toContain('hunter2');
  }
});
