import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { reactive } from '@vue/reactivity';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { devFleet, player, until } from '../../support/client.ts';
import { logOf, next, sdkWorld } from '../../support/sdk-world.ts';
import { lacksBrowser, useBrowser } from '../console/browser.ts';

test("avatars, cameras and gateways work in Vue's reactive", async () => {
  const world = await sdkWorld('binary');
  const gateway = await world.gateway();
  const store = reactive({
    gateway,
    me: await world.join('me', { x: 0, y: 0 }),
    npc: await gateway.join({ id: 'npc', x: 1, y: 0 }),
    camera: await world.watch({ minX: -9, minY: -9, maxX: 9, maxY: 9 }),
  });
  store.me.move({ x: 2, y: 2 });
  store.npc.move({ x: 3, y: 3 });
  await until(() => expect(store.me.smoothed(reactive(store.me.neighbors.get('npc'))).x).toBe(3));
  await until(() => expect(store.camera.smoothed(reactive(store.camera.avatars.get('me'))).x).toBe(2));
  expect(store.gateway.neighbors.has('me')).toBe(true);
});

test("an async listener's failure is an error event", async () => {
  const world = await sdkWorld('binary');
  const me = await world.join('me', { x: 0, y: 0 });
  const cause = new Error('no sprite');
  me.on('enter', () => Promise.reject(cause));
  const failure = next(me, 'error');
  await world.join('other', { x: 1, y: 0 });
  expect(await failure).toMatchObject({ code: 'listener_failed', cause });
});

test('a send just before a leave or a close resolves, and arrives', async () => {
  const world = await sdkWorld('binary');
  const [eye, gateway] = [await world.join('eye', { x: 0, y: 0 }), await world.gateway()];
  const me = await world.join('me', { x: 1, y: 0 });
  const [npc, last] = [await gateway.join({ id: 'npc', x: 0, y: 1 }), await gateway.join({ id: 'last', x: 1, y: 1 })];
  await until(() => expect([eye.neighbors.size, me.neighbors.size, gateway.neighbors.size]).toEqual([3, 3, 2]));
  const heard = logOf(eye, 'message');
  await Promise.all([me.send('bye'), me.leave(), npc.send('bye'), npc.leave()]);
  await Promise.all([last.send('bye'), gateway.close()]);
  await until(() => expect(heard.map(({ from }) => from).sort()).toEqual(['last', 'me', 'npc']));
});

const openTab = useBrowser({ ignoreDefaultArgs: ['--disable-back-forward-cache'] });

test.skipIf(lacksBrowser())('a page in the back/forward cache leaves the world, and returns with it', async () => {
  const { url } = await devFleet({ resumeGraceMs: 60_000 });
  const eye = await player(url, { x: 0, y: 0 });
  const contents = `import { connect } from '@kiwano/client';
    const me = await connect('${url}', { id: 'tab', x: 1, y: 1, state: 'loaded', timeoutMs: 60000 });
    me.on('message', () => (location.href = '/other'));
    me.on('reconnect', () => me.setState('restored'));`;
  const stdin = { contents, resolveDir: fileURLToPath(new URL('.', import.meta.url)) };
  const [game] = (await build({ stdin, bundle: true, format: 'esm', write: false })).outputFiles;
  const signals = new EventEmitter();
  const seenGone = once(signals, 'gone');
  const pages = {
    '/': `<script type="module">${game.text}</script>`,
    '/other': `<script>fetch('/wait').then(() => history.back())</script>`,
  };
  const site = createServer(async (request, response) => {
    if (request.url === '/wait') await seenGone;
    response.setHeader('content-type', 'text/html; charset=utf-8').end(pages[request.url]);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  await openTab(`http://127.0.0.1:${site.address().port}`);

  await until(() => expect(eye.neighbors.get('tab')?.state).toBe('loaded'));
  await eye.send('follow the link');
  await until(() => expect(eye.neighbors.has('tab')).toBe(false));
  signals.emit('gone');
  await until(() => expect(eye.neighbors.get('tab')?.state).toBe('restored'));
});
