import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { ROOT } from './install.ts';

test('rules that import kiwano/server load one small file', async () => {
  const { metafile } = await build({
    stdin: { contents: "export * from 'kiwano/server';", resolveDir: ROOT },
    absWorkingDir: ROOT,
    bundle: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  expect(Object.keys(metafile.inputs)).toEqual(['dist/server.js', '<stdin>']);
  expect(metafile.inputs['dist/server.js'].bytes).toBeLessThan(16_000);
});

const TWO_WORLDS = `
import { connect as dial, Server } from 'node:net';
import { connect } from 'kiwano/client';
import { startWorld } from 'kiwano/server';

const listeners = () => process.eventNames().map((name) => [String(name), process.listenerCount(name)]);
const before = listeners();
for (const options of [{}, {}, { rules: { move: () => true } }, { rules: 'test/packaging/rules-of-a-game.ts' }]) {
  const world = await startWorld(options);
  // As another process does that knew an earlier owner of the port.
  for (const server of process._getActiveHandles().filter((handle) => handle instanceof Server))
    dial({ host: '127.0.0.1', port: server.address().port, allowHalfOpen: true }).on('error', () => {}).unref();
  const ada = await connect(world.url, { x: 0, y: 0, token: await world.token({ sub: 'ada' }) });
  await world.api.putObject({ id: 'chest', x: 0, y: 0, version: 0, ttlMs: 600_000 });
  await world.nextTick();
  await ada.leave();
  await world.stop();
}
// The pipes are standard output and error.
const left = process.getActiveResourcesInfo().filter((kind) => kind !== 'PipeWrap');
const after = listeners();
console.log(JSON.stringify({ left, before, after }));
`;

test('worlds are silent and leave nothing behind, so the process ends by itself', async () => {
  const args = ['--input-type', 'module', '--eval', TWO_WORLDS];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: ROOT, timeout: 50_000 });
  const { left, before, after } = JSON.parse(stdout);
  expect({ stderr, left, after }).toEqual({ stderr: '', left: [], after: before });
});
