// Takes docs/guides/live-map.png, and with a path also a view of a phone: tsx test/e2e/console/screenshot.ts [PHONE.png]
import { setTimeout as sleep } from 'node:timers/promises';
import { startDevFleet } from '@kiwano/cli';
import { findProgram } from '@kiwano/runtime/testing';
import { chromium } from 'playwright-core';

const SETTLE_MS = 9000;

const fleet = await startDevFleet({ shards: 6, bots: 600, splitAt: 140, logLevel: 'error' });
await sleep(SETTLE_MS);
const browser = await chromium.launch({ executablePath: findProgram('chromium', 'google-chrome', 'chromium-browser') });
const link = `${fleet.url}/#key=${fleet.apiKey}`;

const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
await page.goto(link);
await page.waitForSelector('#shards li');
await page.mouse.click(740, 470);
await page.waitForSelector('#card');
await sleep(1000);
await page.screenshot({ path: 'docs/guides/live-map.png' });
await page.close();

if (process.argv[2]) {
  const phone = await browser.newPage({ viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });
  await phone.goto(link);
  for (const [field, text] of Object.entries({ '#name': 'Ada', '#text': 'Hello, neighbors' })) {
    await phone.fill(field, text);
    await phone.press(field, 'Enter');
    await sleep(1500);
  }
  await phone.screenshot({ path: process.argv[2] });
}
await browser.close();
await fleet.stop();
