import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDevFleet } from '@kiwano/cli';
import { findProgram, lacks } from '@kiwano/runtime/testing';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { minVersion, satisfies } from 'semver';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { install, ROOT, run, SOURCES, tool } from './install.ts';
import { deadLinks, pagesIn } from './markdown.ts';
import { blocksOf } from './reader.ts';
import { followTutorial } from './tutorial.ts';

/** From a git URL, npm fetches every development tool, and builds. */
const INSTALL_LIMIT_MS = 600_000;

const browserPath = findProgram('chromium', 'google-chrome', 'chromium-browser');
const noBrowser = lacks('chromium on the path', browserPath);
const noHelm = lacks('helm on the path', findProgram('helm'));
const noGit = lacks('git on the path', findProgram('git'));

const GAME = `
import { type Avatar, connect, connectGateway, type LatLng, watch } from 'kiwano/client';

type Player = Avatar<{ skin: string }, string>;

export async function meet(url: string): Promise<string> {
  const ada: Player = await connect(url, { x: 0, y: 0, state: { skin: 'red' } });
  const bo: Player = await connect(url, { x: 3, y: 4, state: { skin: 'blue' } });
  while (!ada.neighbors.has(bo.id)) await new Promise((resolve) => ada.on('update', resolve));
  const heard = new Promise<string>((resolve) => bo.on('message', ({ data }) => resolve(data)));
  await ada.send(\`hello, \${ada.neighbors.get(bo.id)?.state?.skin}\`);
  const greeting = await heard;
  await Promise.all([ada.leave(), bo.leave()]);
  return greeting;
}

// @ts-expect-error A skin is text.
export const cheat = (player: Player) => player.setState({ skin: 1 });

export async function travel(url: string, token: string): Promise<number[]> {
  const walker = await connect<string>(url, { lat: 48.9, lng: 2.3 });
  // @ts-expect-error A sphere has no x.
  walker.move({ x: 0, y: 0 });
  const flat = await watch(url, { token, area: { minX: 0, minY: 0, maxX: 1, maxY: 1 } });
  const round = await watch(url, { token, area: { minLat: 0, minLng: 0, maxLat: 1, maxLng: 1 } });
  const gateway = await connectGateway<string, string, LatLng>(url, { token });
  const others = [...walker.neighbors.values(), ...round.avatars.values(), ...gateway.neighbors.values()];
  return [...others.map(({ lat }) => lat), ...[...flat.avatars.values()].map(({ x }) => x)];
}
`;

const RULES = `
import { defineRules, Refusal, startWorld, validated } from 'kiwano/server';
import { z } from 'zod';

type Game = { trusted: { hp: number }; claims: { name: string }; position: { lat: number; lng: number } };

export const rules = defineRules<Game>()({
  join(avatar) {
    if (avatar.claims.name === '') throw new Refusal('no name');
    // @ts-expect-error Hit points are a number.
    avatar.update({ trusted: { hp: 'full' } });
  },
  // @ts-expect-error A sphere has no x.
  move: (avatar, to) => to.x > avatar.lat,
  calls: {
    heal: validated(z.object({ by: z.number() }), (avatar, { by }) => avatar.trusted.hp + by),
    greet: (avatar, { word }: { word: string }) => word + avatar.id,
  },
});
// @ts-expect-error The type of each call is kept.
export const heal: Parameters<typeof rules.calls.heal>[1] = { by: 'much' };
// @ts-expect-error There is no such hook.
export const misspelled = defineRules({ move: ({ x }, to) => to.x > x, jion() {} });
// @ts-expect-error A move cannot wait.
export const slow = defineRules({ move: async () => true });

const world = await startWorld<Game>({ geometry: 'sphere' });
console.log((await world.api.listFleet()).proxies.length);
await world.stop();
`;

const COMMONJS_RULES = `
import { defineRules, Refusal, startWorld } from 'kiwano/server';

const rules = defineRules<{ trusted: { hp: number } }>()({
  join: (avatar) => avatar.update({ trusted: { hp: 1 } }),
  move: (avatar, to) => to.x > avatar.x,
  calls: { look: (avatar, _data, world) => Promise.all([avatar.neighbors(), world.findAvatar({ id: avatar.id })]) },
});
export default rules;
export const untyped = defineRules({ send: (avatar, { place }) => place?.x === avatar.x, object: (_, { id }) => !id });

startWorld({ rules }).then((world) => world.stop().then(() => console.log(new Refusal('no').message)));
`;

/** After the code of the guide to React. */
const HOOKS = `
import { renderToString } from 'react-dom/server';

type Rules = { join(avatar: { trusted: { hp: number } }): void };

export function useTypes(url: string): number | undefined {
  const { me } = useAvatar(() => connect<State, string, Rules>(url, { lat: 0, lng: 0 }), []);
  useAvatarEvent(me, 'enter', ({ lat, trusted }) => trusted && trusted.hp + lat);
  // @ts-expect-error A message is text.
  useAvatarEvent(me, 'message', ({ data }) => data.kind);
  // @ts-expect-error There may be no avatar yet.
  useAvatarValue(me, (me) => me.id).length;
  return useAvatarValue(me, (me) => me.trusted?.hp);
}

console.log(renderToString(<Lobby url="" name="Ada" />));
`;

/** Gives a project the workspace's React, which spares an install. */
function addFromWorkspace(project, ...names) {
  for (const name of names) {
    mkdirSync(join(project, 'node_modules', '@types'), { recursive: true });
    symlinkSync(realpathSync(join(ROOT, 'packages/react/node_modules', name)), join(project, 'node_modules', name));
  }
}

let fleet;
beforeAll(async () => {
  fleet = await startDevFleet({ shards: 1, proxies: 1 });
});
afterAll(() => fleet?.stop());

describe.skipIf(noGit).each(Object.entries(SOURCES))('installed from %s', (kind, source) => {
  const packed = kind === 'the packed file';
  let folder;
  let project;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'kiwano-install-'));
    project = await install(folder, source);
    writeFileSync(join(project, 'game.ts'), GAME);
  }, INSTALL_LIMIT_MS);
  afterAll(() => rm(folder, { recursive: true, force: true }), INSTALL_LIMIT_MS);

  test('kiwano replay verifies a trace', async () => {
    const rows = Array.from({ length: 12 * 20 }, (_, row) => {
      const [id, frame] = [row % 12, Math.floor(row / 12)];
      return [id, frame, id * 3 + frame / 10, (id * id) % 7].join();
    });
    writeFileSync(join(project, 'trace.csv'), ['id,frame,x,y', ...rows].join('\n'));
    const output = await run(project, 'node_modules/.bin/kiwano', 'replay', 'trace.csv', '--verify', '--json');
    expect(JSON.parse(output.trim().split('\n').at(-1))).toMatchObject({ avatars: 12, exact: true });
  });

  test('kiwano init points the game at what was installed', async () => {
    await run(project, 'node_modules/.bin/kiwano', 'init', '../game');
    const { dependencies } = JSON.parse(readFileSync(join(folder, 'game', 'package.json'), 'utf8'));
    const clone = join(folder, 'clone');
    expect(dependencies).toEqual({ kiwano: packed ? `file:${realpathSync(clone)}/kiwano.tgz` : await source(clone) });
  });

  if (packed) {
    test.skipIf(noBrowser || noHelm)('the tutorial works as written', { timeout: INSTALL_LIMIT_MS }, () =>
      followTutorial(folder, join(folder, 'clone', 'kiwano.tgz'), browserPath),
    );

    test('the small package brings no server, and runs the SDK and the guide to React with their types', async () => {
      const [clone, page] = [join(folder, 'clone'), join(folder, 'page')];
      const file = (await run(clone, tool('tsx'), 'scripts/pack-client.ts')).trim();
      mkdirSync(page);
      writeFileSync(join(page, 'package.json'), JSON.stringify({ private: true, type: 'module' }));
      await run(page, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', join(clone, file));
      const { packages } = JSON.parse(readFileSync(join(page, 'package-lock.json'), 'utf8'));
      expect(Object.keys(packages)).toEqual(['', 'node_modules/kiwano-client', 'node_modules/ws']);

      addFromWorkspace(page, 'react', 'react-dom', '@types/react', '@types/react-dom');
      const small = (code) => code.replace('kiwano/client', 'kiwano-client').replace('kiwano/r', 'kiwano-client/r');
      writeFileSync(join(page, 'game.ts'), small(GAME));
      writeFileSync(join(page, 'lobby.tsx'), small(blocksOf('docs/guides/react.md')[0].code + HOOKS));
      const options = ['--strict', '--skipDefaultLibCheck', '--target', 'es2022', '--module', 'nodenext'];
      await run(page, tool('tsc'), ...options, '--jsx', 'react-jsx', 'game.ts', 'lobby.tsx');
      const script = `import './lobby.js'; import { meet } from './game.js'; console.log(await meet('${fleet.url}'));`;
      const output = await run(page, process.execPath, '--input-type', 'module', '--eval', script);
      expect(output).toBe('<p>connecting</p>\nhello, blue\n');
    });
  }

  test('React is not installed with Kiwano, and beside it kiwano/react loads in both ways', async () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).not.toContain('node_modules/react');
    addFromWorkspace(project, 'react');
    const script = `import('kiwano/react').then((hooks) => console.log(hooks.useAvatar.name, require('kiwano/react').useAvatar.name))`;
    const options = ['--input-type', 'commonjs', '--no-experimental-require-module'];
    expect(await run(project, process.execPath, ...options, '--eval', script)).toBe('useAvatar useAvatar\n');
  });

  test('the README and the pages that come with it have no dead links', () => {
    const root = join(project, 'node_modules', 'kiwano');
    const pages = ['README.md', ...['docs', 'examples', 'test'].flatMap((folder) => pagesIn(root, folder))];
    expect(pages).toContain('docs/README.md');
    expect(pages.flatMap((page) => deadLinks(root, page))).toEqual([]);
  });

  test('kiwano/client has types, and works in Node', async () => {
    const compilerOptions = {
      strict: true,
      target: 'es2022',
      module: 'nodenext',
      types: [],
      skipDefaultLibCheck: true,
    };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    await run(project, tool('tsc'));
    const script = `import { meet } from './game.js'; console.log(await meet('${fleet.url}'));`;
    expect(await run(project, process.execPath, '--input-type', 'module', '--eval', script)).toBe('hello, blue\n');
  });

  test('kiwano/client has types in CommonJS, and loads where an ES module cannot be required', async () => {
    const options = ['--strict', '--skipDefaultLibCheck', '--target', 'es2022', '--module', 'commonjs'];
    await run(project, tool('tsc'), ...options, '--outDir', 'commonjs', 'game.ts');
    writeFileSync(join(project, 'commonjs', 'package.json'), '{}');
    const script = `require('./commonjs/game.js').meet('${fleet.url}').then(console.log);`;
    const output = await run(project, process.execPath, '--no-experimental-require-module', '--eval', script);
    expect(output).toBe('hello, blue\n');
  });

  test('kiwano/server has types, also for a project that writes declarations, and starts a world', async () => {
    writeFileSync(join(project, 'rules.mts'), RULES);
    const options = ['--strict', '--skipLibCheck', '--declaration', '--target', 'es2022', '--module', 'nodenext'];
    await run(project, tool('tsc'), ...options, '--outDir', 'server', 'rules.mts');
    expect(await run(project, process.execPath, 'server/rules.mjs')).toBe('2\n');
  });

  test('kiwano/server has types in CommonJS, and loads where an ES module cannot be required', async () => {
    writeFileSync(join(project, 'rules.cts'), COMMONJS_RULES);
    const options = ['--strict', '--skipLibCheck', '--declaration', '--target', 'es2022', '--module', 'node16'];
    await run(project, tool('tsc'), ...options, '--outDir', 'server', 'rules.cts');
    expect(await run(project, process.execPath, '--no-experimental-require-module', 'server/rules.cjs')).toBe('no\n');
  });

  test('every installed package accepts the oldest Node that Kiwano does', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    const oldest = minVersion(packages['node_modules/kiwano'].engines.node);
    const refusing = Object.keys(packages).filter((path) => !satisfies(oldest, packages[path].engines?.node ?? '*'));
    expect(refusing).toEqual([]);
  });

  test.skipIf(noBrowser)('kiwano/client works in a browser bundle, from another origin', async () => {
    const { outputFiles, metafile } = await build({
      absWorkingDir: project,
      entryPoints: ['game.ts'],
      bundle: true,
      globalName: 'game',
      write: false,
      metafile: true,
    });
    expect(Object.keys(metafile.inputs)).toEqual(['node_modules/kiwano/dist/client.browser.js', 'game.ts']);

    const site = createServer((_request, response) => response.setHeader('content-type', 'text/html').end('<p>Game'));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close());
    const browser = await chromium.launch({ executablePath: browserPath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${site.address().port}`);
    await page.addScriptTag({ content: outputFiles[0].text });
    expect(await page.evaluate((url) => game.meet(url), fleet.url)).toBe('hello, blue');
  });
});
