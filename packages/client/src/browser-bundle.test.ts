import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import * as sdk from './index.ts';
import { FIRST_VIEW, serve, WELCOME } from './testing/scripted-server.ts';

const { outputFiles, metafile } = await build({
  entryPoints: [fileURLToPath(new URL('index.ts', import.meta.url))],
  platform: 'browser',
  globalName: 'kiwano',
  bundle: true,
  minify: true,
  metafile: true,
  write: false,
});
const [{ text: bundle }] = outputFiles;

test('the SDK exports five values, since each is a promise for ever', () => {
  expect(Object.keys(sdk).sort()).toEqual(['KiwanoError', 'connect', 'connectGateway', 'predict', 'watch']);
});

test('the browser bundle is small, and holds neither zod, ws nor any other library', () => {
  const inputs = Object.keys(Object.values(metafile.outputs)[0].inputs);
  expect(inputs).toContainEqual(expect.stringContaining('socket-browser.ts'));
  expect(inputs.filter((path) => path.includes('node_modules'))).toEqual([]);
  expect(gzipSync(bundle).length).toBeLessThan(22_000);
});

test('a game that imports only connect carries neither gateway nor camera', async () => {
  const stdin = {
    contents: "export { connect } from './index.ts'",
    resolveDir: fileURLToPath(new URL('.', import.meta.url)),
  };
  const game = await build({
    stdin,
    platform: 'browser',
    format: 'esm',
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  const [{ inputs }] = Object.values(game.metafile.outputs);
  const carried = Object.keys(inputs).filter((path) => inputs[path].bytesInOutput > 0);
  expect(carried).toContainEqual(expect.stringContaining('joined-avatar.ts'));
  expect(carried.filter((path) => /\/(gateway|camera)\//.test(path))).toEqual([]);
  expect(gzipSync(game.outputFiles[0].text).length).toBeLessThan(16_000);
});

test.each(['binary', 'json'])('the browser bundle runs on a standard WebSocket, in %s', async (codec) => {
  const ada = { id: 'ada', x: 1, y: 2, state: { hat: 'red' } };
  const { url, peers } = await serve({
    join: (peer) => peer.send(WELCOME, { type: 'update', time: 1, reset: true, enter: [ada] }),
  });
  const game = `${bundle}
    kiwano.connect('${url}', { x: 0, y: 0, codec: '${codec}' }).then((me) => me.on('enter', (neighbor) => {
      console.log(JSON.stringify(neighbor));
      me.move({ x: 3, y: 4 });
      me.leave();
    }));`;
  // Node 20 has the standard WebSocket behind this flag.
  const flags = globalThis.WebSocket ? [] : ['--experimental-websocket'];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, '--eval', game]);
  expect(JSON.parse(stdout)).toEqual(ada);
  expect(peers[0].received.slice(1)).toEqual([
    { type: 'move', x: 3, y: 4 },
    { type: 'leave', ref: 1 },
  ]);
});

test.each(['binary', 'json'])('it needs none of what React Native lacks, in %s', async (codec) => {
  const { socketUrl, peers } = await serve({
    join: (peer) => peer.send(WELCOME, FIRST_VIEW, { type: 'message', from: 'é', data: '🥝' }),
    'object.put': (peer, { ref }) => peer.send({ type: 'ack', ref, version: 1 }),
  });
  class BareSignal extends EventTarget {
    aborted = false;
  }
  class BareController {
    signal = new BareSignal();
    abort() {
      this.signal.aborted = true;
      this.signal.dispatchEvent(new Event('abort'));
    }
  }
  const timers = { setTimeout, clearTimeout, setInterval, clearInterval };
  const globals = { ...timers, URL, WebSocket, performance, AbortController: BareController };
  const me = await runInNewContext(`${bundle}; kiwano`, globals).connect(socketUrl, { x: 0, y: 0, codec });
  const { from, data } = await new Promise((resolve) => me.on('message', resolve));
  expect(await me.putObject({ id: from, x: 0, y: 0, state: data })).toBe(1);
  expect(peers[0].received[1]).toMatchObject({ id: 'é', state: '🥝' });
  await me.leave();
});
