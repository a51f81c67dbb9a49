import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@kiwano/client';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { Manifests } from '../deploy/chart.ts';
import { player } from '../support/client.ts';
import { blocksOf, Reader } from './reader.ts';

const until = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

async function startDev(reader) {
  const dev = reader.start('npm run dev');
  const links = /Play +(\S+)\s+Live map +(\S+)\/#key/;
  await until(() => expect(dev.output()).toMatch(links));
  const [, page, world] = links.exec(dev.output());
  return { ...dev, page, world };
}

const says = (tab, text) => until(async () => expect(await tab.textContent('#status')).toBe(text));

/** Waits for a label among those that the tab draws on its canvas from now on. */
async function draws(tab, label) {
  await tab.evaluate(() => labels.clear());
  await until(async () => expect(await tab.evaluate(() => [...labels])).toContainEqual(expect.stringMatching(label)));
}

function noteLabels() {
  window.labels = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    labels.add(text);
    fillText.call(this, text, ...place);
  };
}

async function playAndAddARule(reader, tabs) {
  const dev = await startDev(reader);
  for (const tab of tabs) await tab.goto(dev.page);
  for (const tab of tabs) await says(tab, 'You see Guest.');

  const onlooker = await player(dev.world, { x: 0, y: 0 });
  await tabs[0].keyboard.down('ArrowRight');
  await until(() => expect([...onlooker.neighbors.values()].some(({ x }) => x > 2)).toBe(true));
  await tabs[0].keyboard.up('ArrowRight');

  await reader.follow('--- src/rules.ts');
  await until(() => onlooker.call('cheer'));
  expect(onlooker.events).toEqual([]);
  await onlooker.leave();

  await Promise.all([...tabs.map((tab) => tab.waitForEvent('load')), reader.follow('--- src/page.ts')]);
  for (const tab of tabs) await says(tab, 'You see Guest.');
  await tabs[0].keyboard.press('c');
  for (const tab of tabs) await draws(tab, /^Guest · 1$/);
  for (const tab of tabs) await tab.goto('about:blank');

  await reader.follow('--- src/rules.test.ts');
  expect(await reader.follow('npm test')).toMatch(/ pass 3\b/);
  await dev.interrupt();
}

async function requireTokens(reader, [ada, bo]) {
  for (const text of ['npm install jose', '// login.ts', '--- dev.ts', '--- src/page.ts']) await reader.follow(text);
  const dev = await startDev(reader);
  await Promise.all([ada.goto(`${dev.page}?name=Ada`), bo.goto(`${dev.page}?name=Bo`)]);
  await Promise.all([says(ada, 'You see Bo.'), says(bo, 'You see Ada.')]);
  await expect(connect(dev.world, { x: 0, y: 0 })).rejects.toMatchObject({ code: 'unauthorized' });
  for (const tab of [ada, bo]) await tab.goto('about:blank');
  await dev.interrupt();
}

async function deploy(reader) {
  await reader.follow('# world.yaml');
  const yaml = await reader.follow('helm upgrade --install', (code) => code.replace('upgrade --install', 'template'));
  const chart = new Manifests(parseAllDocuments(yaml).flatMap((document) => document.toJS() ?? []));
  const configs = Object.assign({}, ...chart.all('ConfigMap').map(({ data }) => data));
  expect(configs).toMatchObject({ KIWANO_K: '2', KIWANO_NEAR_COUNT: '50', KIWANO_RULES: '/app/rules/rules.ts' });
  const secret = await reader.shell('printf %s "$KIWANO_JWT_SECRET"');
  expect(chart.all('Secret').map(({ data }) => data['jwt-secret'])).toContain(btoa(secret));

  // The files that the proxies get are all that the rules need.
  const mounted = join(reader.folder, 'mounted');
  mkdirSync(mounted);
  for (const name of Object.keys(configs).filter((key) => key.endsWith('.ts')))
    writeFileSync(join(mounted, name), configs[name]);
  await reader.shell(`node --print "void import('kiwano/server')
    .then(({ startWorld }) => startWorld({ rules: 'mounted/rules.ts', proxies: 1 })).then((world) => world.stop())"`);

  await reader.follow('npm run build');
  const assets = join(reader.folder, 'dist/assets');
  const page = readdirSync(assets).map((name) => readFileSync(join(assets, name), 'utf8'));
  expect(page.join()).toContain('https://play.example.com');
  expect(page.join()).not.toContain('Nobody is near you');
}

/** Does what docs/learn/tutorial.md says, and checks what it promises. */
export async function followTutorial(scratch: string, packedFile: string, browserPath: string) {
  const reader = await Reader.open(blocksOf('docs/learn/tutorial.md'), scratch);
  await reader.follow('kiwano init', (code) => code.replace(/\/path\/to\/\S+/, packedFile));
  const { packages } = JSON.parse(readFileSync(join(reader.folder, 'package-lock.json'), 'utf8'));
  const ours = Object.entries(packages).filter(([path]) => /node_modules\/@?kiwano/.test(path));
  expect(ours.map(([, { resolved }]) => resolved)).toEqual([expect.stringMatching(/^file:.*\.tgz$/)]);

  const browser = await chromium.launch({ executablePath: browserPath });
  onTestFinished(() => browser.close());
  const context = await browser.newContext({ viewport: { width: 240, height: 240 } });
  const errors = [];
  context.on('weberror', (error) => errors.push(error.error()));
  await context.addInitScript(noteLabels);
  const tabs = [await context.newPage(), await context.newPage()];

  await playAndAddARule(reader, tabs);
  await requireTokens(reader, tabs);
  await browser.close();
  await deploy(reader);
  expect({ errors, skipped: reader.blocks }).toEqual({ errors: [], skipped: [] });
}
