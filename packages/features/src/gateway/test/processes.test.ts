import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, onTestFinished, test } from 'vitest';
import { crossingTrace, kiwano, traceFile } from '../../../../../test/e2e/replay/run-kiwano.ts';
import { CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { deal, exactUnions, gatewayTo } from './support.ts';

test.skipIf(lacksPrivateRedis())('gateways of both codecs move off a draining proxy unnoticed', async () => {
  const fleet = await ProcessFleet.start({}, { KIWANO_LINGER_MS: '0', KIWANO_RESUME_GRACE_MS: '60000' });
  const [first] = fleet.running('proxy');
  const gateways = await Promise.all(CODECS.map((codec) => gatewayTo(fleet.url, API_KEY, codec)));
  const second = await fleet.add('proxy');
  await fleet.ready();
  const watcher = await gatewayTo(`ws://${second.address}`, API_KEY, 'binary');
  const crowd = await deal([...gateways, watcher], 120);
  await exactUnions(crowd);
  const leaves = () => [...gateways, watcher].map(({ all }) => all('leave').length);
  const before = leaves();
  expect(await first.stop('SIGTERM')).toBe(0);
  for (const { all } of gateways) {
    await until(() => expect(all('reconnect')).toEqual([{ resumed: true }]));
    expect(all('drop')).toMatchObject([{ code: 4001 }]);
  }
  await exactUnions(crowd);
  expect(leaves()).toEqual(before);
});

test.skipIf(lacksPrivateRedis())('unions outlast a shard that drains and one that dies', async () => {
  const fleet = await ProcessFleet.start({ shard: 3 }, { KIWANO_LINGER_MS: '0', KIWANO_SPLIT_AT: '100' });
  const gateways = await Promise.all(CODECS.map((codec) => gatewayTo(fleet.url, API_KEY, codec)));
  const crowd = await deal(gateways, 600);
  await until(async () => expect((await fleet.hosted()).filter(Boolean)).toHaveLength(3));
  await exactUnions(crowd);
  const leaves = () => gateways.map(({ all }) => all('leave').length);
  const before = leaves();
  const [drained, killed] = fleet.running('shard');
  expect(await drained.stop('SIGTERM')).toBe(0);
  await exactUnions(crowd);
  expect(leaves()).toEqual(before);

  killed.child.kill('SIGSTOP');
  const answers = Promise.all([gateways[0].viewers('é1'), ...crowd.map(({ avatar }) => avatar.view())]);
  await killed.stop('SIGKILL');
  await answers;
  await exactUnions(crowd);
});

test.each([
  ['swarm', async () => ['--avatars', '300', '--seconds', '1', '--connections', '3']],
  ['replay', async () => [await traceFile(crossingTrace()), '--speed', '3', '--codec', 'json']],
])('kiwano %s --gateway is exact', async (command, flags) => {
  const common = ['--gateway', '--verify', '--checkpoints', '2', '--linger-ms', '100', '--json'];
  const { code, stdout, stderr, report } = await kiwano([command, ...(await flags()), ...common]);
  expect(code, stdout + stderr).toBe(0);
  expect(report).toMatchObject({ exact: true, errors: {} });
  expect(report.viewSize.mean).toBeGreaterThan(10);
  expect(report.latencyMs.samples).toBeGreaterThan(100);
});

test('the bridge example joins the players of two game servers', async () => {
  const { url, apiKey } = await devFleet();
  /** Starts a server, and gives a player's socket with the lines that it has read. */
  async function playOn(name) {
    const script = fileURLToPath(new URL(`../../../../../examples/bridge/${name}.js`, import.meta.url));
    const env = { ...process.env, KIWANO_URL: url, KIWANO_API_KEY: apiKey, PORT: '0' };
    const server = spawn(process.execPath, [script], { env, stdio: ['ignore', 'pipe', 'inherit'] });
    onTestFinished(() => void server.kill());
    const [banner] = await once(createInterface(server.stdout), 'line');
    const socket = connect(Number(banner.split(' ').at(-1)), '127.0.0.1').on('error', () => {});
    const lines = [];
    createInterface(socket)
      .on('line', (line) => lines.push(line))
      .on('error', () => {});
    return { socket, reads: (line) => until(() => expect(lines).toContain(line)) };
  }
  const [ada, bob] = await Promise.all(['tavern', 'arena'].map(playOn));
  ada.socket.write('ada\n');
  bob.socket.write('{"name":"bob"}\n');
  await ada.reads('arena:bob is at 10 0');
  await bob.reads('{"see":"tavern:ada","x":0,"y":0}');
  ada.socket.write('go 3 4\nsay well met\n');
  await bob.reads('{"see":"tavern:ada","x":3,"y":4}');
  await bob.reads('{"from":"tavern:ada","text":"well met"}');
  bob.socket.write('not json\n{"dash":[1,2]}\n{"shout":"en garde"}\n');
  await ada.reads('arena:bob is at 11 2');
  await ada.reads('arena:bob says: en garde');
  bob.socket.end();
  await ada.reads('arena:bob is gone');
});
