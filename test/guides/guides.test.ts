import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { connect } from '@kiwano/client';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { findProgram, freePort, lacks } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../packages/cli/src/test-world.ts';
import { tool } from '../packaging/install.ts';
import { projectOf } from './project.ts';

const noRedis = lacksPrivateRedis();
const noPython = lacks('python3 on the path', findProgram('python3'));

async function database() {
  const redis = await (await PrivateRedis.create()).start();
  onTestFinished(() => redis.stop());
  return { DATABASE_URL: redis.url };
}

async function started(options) {
  const world = await startWorld(options);
  onTestFinished(() => world.stop());
  async function enter(sub, at = { x: 0, y: 0 }) {
    const me = await connect(world.url, { ...at, token: await world.token({ sub }) });
    onTestFinished(() => me.leave());
    return me;
  }
  return { ...world, enter };
}

test('the authoritative game compiles, and plays as its guide shows', { timeout: 120_000 }, async () => {
  const { tryIt, runWith } = projectOf('authoritative-game.md');
  const options = '--strict --noEmit --skipLibCheck --allowImportingTsExtensions --target es2022 --module nodenext';
  const [{ printed, shown }] = await Promise.all([
    tryIt(),
    runWith({}, tool('tsc'), ...options.split(' '), 'fight.ts'),
  ]);
  expect(printed).toBe(shown);
});

test('the rule for walls alone refuses a move through a wall', async () => {
  const { enter } = await started({ rules: join(projectOf('authoritative-game.md').folder, 'walls-only.js') });
  const me = await enter('ada');
  const error = new Promise((resolve) => me.on('error', resolve));
  me.move({ x: 1, y: 0 });
  me.move({ x: 3, y: 0 });
  expect(await error).toMatchObject({ code: 'refused', position: { x: 1, y: 0 } });
});

test.skipIf(noRedis).for(['moderation.md', 'player-data.md'])(
  'the script of %s prints what it shows',
  async (guide) => {
    const { printed, shown } = await projectOf(guide).tryIt(await database());
    expect(printed).toBe(shown);
  },
);

test("a moderator's script bans a player", async () => {
  const { url, apiKey, enter } = await started({});
  const troll = await enter('troll');
  const closed = new Promise((resolve) => troll.on('close', resolve));
  await projectOf('moderation.md').runWith(
    { WORLD_URL: url, KIWANO_API_KEY: apiKey },
    process.execPath,
    'ban.js',
    'troll',
  );
  expect(await closed).toEqual({ code: 4505, reason: 'spam' });
});

test.skipIf(noPython)('the backend in Python keeps coins between visits, and takes only signed requests', async () => {
  const [port, backendSecret] = [await freePort(), randomBytes(32).toString('base64')];
  const env = { ...process.env, PORT: String(port), KIWANO_BACKEND_SECRET: backendSecret };
  const backend = spawn('python3', ['backend.py'], { cwd: projectOf('player-data.md').folder, env, stdio: 'ignore' });
  onTestFinished(async () => void (backend.kill() && (await once(backend, 'exit'))));
  const backendUrl = `http://127.0.0.1:${port}`;
  await expect.poll(async () => (await fetch(backendUrl, { method: 'POST', body: '{}' })).status).toBe(401);

  const { enter } = await started({ backendUrl, backendSecret, backendTimeoutMs: 5000 });
  const first = await enter('ada');
  expect(await first.call('claimGift')).toBe(10);
  await expect(first.call('cheat')).rejects.toMatchObject({ code: 'not_found' });
  await first.leave();
  const second = await enter('ada');
  await expect.poll(() => second.private).toEqual({ coins: 10 });
  await expect(second.call('claimGift')).rejects.toMatchObject({ code: 'refused', message: 'you have had your gift' });

  const stranger = await started({ backendUrl, backendSecret: randomBytes(32).toString('base64') });
  await expect(stranger.enter('bo')).rejects.toMatchObject({ code: 'internal' });
});

test('the tests of testing-your-app.md pass, and end by themselves', async () => {
  const { runWith } = projectOf('testing-your-app.md');
  const report = await runWith({}, process.execPath, '--test', '--test-reporter=tap', 'lounge.test.js');
  expect(report).toContain('# pass 2\n# fail 0');
});
