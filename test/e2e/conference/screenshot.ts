// Takes examples/conference/screenshot.png, and with a folder also more views:
// tsx test/e2e/conference/screenshot.ts [FOLDER]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { findProgram } from '@kiwano/runtime/testing';
import { createApiClient } from '@kiwano/server';
import { chromium } from 'playwright-core';
import { FAKE_MICROPHONE } from './microphone.ts';

const BUBBLE_MS = 6000;
const [folder, data] = [process.argv[2], mkdtempSync(`${tmpdir()}/kiwano-conference-`)];
const env = { ...process.env, PORT: '0', WORLD_PORT: '0', DATA_FILE: `${data}/people.json` };
const server = spawn(process.execPath, ['examples/conference/server.js'], {
  env,
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => server.kill());
const links = [];
for await (const line of createInterface(server.stdout)) if (links.push(line.split(' ').at(-1)) === 3) break;
const [worldUrl, apiKey] = links[1].split('/#key=');
const api = createApiClient(worldUrl, { apiKey });
const executablePath = findProgram('chromium', 'google-chrome', 'chromium-browser');
const browser = await chromium.launch({ executablePath, args: FAKE_MICROPHONE });

async function enter(id, url, viewport, position) {
  const page = await browser.newPage({ viewport });
  await page.goto(url);
  await page.fill('#door input', id);
  await page.click('#door button');
  await page.click('#voice');
  await api.teleport({ id, ...position });
  return page;
}
async function say(page, text) {
  await page.fill('#say input', text);
  await page.press('#say input', 'Enter');
  await page.press('#say input', 'Escape');
}
const shoot = (page, name) => folder && page.screenshot({ path: `${folder}/${name}.png` });

const ada = await enter('Ada', links[2], { width: 300, height: 400 }, { x: 13, y: 12.6 });
const bo = await enter('Bo', links[0], { width: 390, height: 844 }, { x: 15.4, y: 10.3 });
const cy = await enter('Cyrus', links[0], { width: 300, height: 400 }, { x: 10.6, y: 10.5 });
await ada.waitForFunction(() => document.querySelector('#people').textContent.match(/in call/g)?.length === 2);
await say(cy, 'Good morning! Can you both hear me?');
await say(ada, 'Loud and clear. The keynote starts at ten, in the hall.');
await ada.setViewportSize({ width: 1100, height: 560 });
await ada.waitForTimeout(BUBBLE_MS);
await say(bo, 'Save me a seat!');
await ada.getByText('Save me a seat!').waitFor();
await ada.screenshot({ path: 'examples/conference/screenshot.png' });
await shoot(bo, 'phone');

if (folder) {
  await cy.close();
  await ada.setViewportSize({ width: 1366, height: 657 });
  await api.teleport({ id: 'Ada', space: 'hall', x: 13, y: 2.2 });
  await api.teleport({ id: 'Bo', space: 'hall', x: 13, y: 8 });
  await ada.keyboard.press('ArrowDown', { delay: 150 });
  await ada.click('#tabs [value=people]');
  await ada.click('#people summary');
  await shoot(ada, 'hall');
  await bo.getByText('My room', { exact: true }).click();
  await bo.getByText('Bo’s room').waitFor();
  await shoot(bo, 'room');
}
await browser.close();
await once(server.kill() && server, 'exit');
rmSync(data, { recursive: true });
