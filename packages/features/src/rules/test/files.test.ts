import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';
import { kiwanoCommand, RoleFleet } from '../../../../../test/support/role-fleet.ts';
import { call, folder } from './support.ts';

async function dev(rules) {
  const port = await freePort();
  const { argv, env } = kiwanoCommand(
    ['dev', '--port', String(port), '--shards', '1', '--proxies', '1', '--rules', rules],
    {},
  );
  const child = spawn(process.execPath, argv, { env });
  onTestFinished(() => void child.kill('SIGKILL'));
  const run = { output: '', exited: once(child, 'close'), join: undefined };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (run.output += text));
  run.join = async () => {
    await until(() => expect(run.output).toContain('Kiwano is running'));
    return Client.join(`ws://127.0.0.1:${port}/ws/0`, 'json', { id: 'me' });
  };
  return run;
}

test.each(['module', 'commonjs'])(
  'kiwano dev reloads TypeScript rules and their imports in a %s package',
  async (type) => {
    const write = folder();
    write('package.json', JSON.stringify({ type }));
    const setDamage = (damage) => write('lib/weapons.ts', `export const damage: number = ${damage};`);
    setDamage(1);
    const source = (more) =>
      `\ufeffimport { damage } from './lib/weapons.ts';\r\nexport default { calls: { damage: () => damage }, ${more} };`;
    const run = await dev(write('my rules #1.ts', source('')));
    const me = await run.join();
    const hasDamage = (result) => until(async () => expect(await call(me, 'damage')).toMatchObject({ result }));
    await hasDamage(1);
    setDamage(22);
    await hasDamage(22);
    setDamage('(');
    await until(() => expect(run.output).toContain('the old ones stay'));
    expect(run.output).toMatch(/"reason":"[^\n]*weapons\.ts:1:/);
    expect(run.output).not.toContain('"stack"');
    await hasDamage(22);
    setDamage(3333);
    await hasDamage(3333);
    await until(() => expect(run.output).toMatch(/"warn".*reloaded the rules/));
    write('my rules #1.ts', source('move: () => false'));
    await until(async () => expect(await me.request({ type: 'move', x: 1, y: 1 })).toMatchObject({ code: 'refused' }));
  },
);

test.each([
  ['export default { onJoin() {} }', 'onJoin is not a hook'],
  ['export const rules = {}', 'the default export must be a plain object'],
  ['export default new (class { move() {} })()', 'the default export must be a plain object'],
  ['export default { calls: { shoot: 1 } }', 'calls.shoot must be a function'],
  ['export default {', 'rules.mjs:1:'],
  [undefined, 'there is no such file'],
])('rules that do not load stop the start with one line: %s', async (source, message) => {
  const path = folder()('rules.mjs', source ?? '');
  const run = await dev(source ? path : `${path}x`);
  expect((await run.exited)[0]).toBe(2);
  expect(run.output).toMatch(/^kiwano: --rules .*\n$/);
  expect(run.output).toContain(message);
});

test('on real processes: stray errors harm nobody, fields outlive a proxy, and no result is given before it is stored', async () => {
  const rules = folder()(
    'rules.mjs',
    `import { createReadStream } from 'node:fs';
    export default {
      calls: {
        stray(avatar) {
          setTimeout(avatar.kick);
          setTimeout(avatar.move.bind(avatar), 0, 'nowhere');
          createReadStream(new URL('missing', import.meta.url));
          setTimeout(() => { throw 'no stack'; });
          Promise.reject('no error at all');
          setTimeout(() => { throw new Error('from a timer'); });
        },
        keep: (avatar, gold) => void avatar.update({ private: gold }),
        peek: (avatar, id, world) => world.ask(id, 'gold'),
        build: async (avatar, id, world) => [
          (await world.putObject({ id, version: 0, x: 0, y: 0, state: 1 })).version,
          (await world.findAvatar({ id: avatar.id })).id,
        ],
      },
      asks: { gold: (avatar) => avatar.private },
    };`,
  );
  const fleet = new RoleFleet(await PrivateRedis.create(), { KIWANO_RULES: rules });
  onTestFinished(() => fleet.stop());
  await fleet.startRoles({ proxy: 2, allocator: 0 });
  const [first, second] = fleet.running('proxy');
  const me = await Client.join(`ws://${first.address}`, 'binary', { id: 'me' });
  const other = await Client.join(`ws://${second.address}`, 'json', { id: 'other', x: 1 });
  await call(me, 'stray');
  await until(async () => expect(await first.metric('kiwano_rules_failures_total', 'hook="unhandled"')).toBe(6));
  expect(await call(me, 'build', 'box')).toMatchObject({ result: [expect.any(Number), 'me'] });
  await call(me, 'keep', 7);
  expect(await call(other, 'peek', 'me')).toMatchObject({ result: 7 });

  await first.stop('SIGKILL');
  const back = await me.resumeAt(`ws://${second.address}`, 'json');
  expect(await call(other, 'peek', 'me')).toMatchObject({ result: 7 });
  await fleet.redis.stop();
  expect(await call(back, 'keep', 8)).toMatchObject({ code: 'unavailable' });
});
