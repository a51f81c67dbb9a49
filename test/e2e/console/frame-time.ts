// Times the real page on a made-up feed of the standard crowd: tsx test/e2e/console/frame-time.ts [PICTURE.png]

import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_DOTS, writeFrame, writeZone } from '@kiwano/console/feed';
import { mapPage } from '@kiwano/console/page';
import { SETTINGS } from '@kiwano/features';
import { swarmScript } from '@kiwano/loadgen';
import { toSteps } from '@kiwano/protocol';
import { createHttpServer, createRoleContext, listen } from '@kiwano/runtime';
import { findProgram } from '@kiwano/runtime/testing';
import { chromium } from 'playwright-core';

const [SHARDS, STEP_MS, MEASURE_MS] = [8, 500, 10_000];

const script = swarmScript({ model: 'power-law', count: MAX_DOTS, seed: 1, intervalMs: STEP_MS, idPrefix: '' });
const crowd = new Map();
const frames = Array.from({ length: 30 }, (_, step) => {
  script.play(step * STEP_MS, { place: (id, x, y) => crowd.set(id, { id, x: toSteps(x), y: toSteps(y) }) });
  const all = [...crowd.values()].sort((a, b) => Math.atan2(a.y, a.x) - Math.atan2(b.y, b.x));
  const hosted = MAX_DOTS / SHARDS;
  const shards = Array.from({ length: SHARDS }, (_, i) => ({ id: `zone${i}`, status: 'active', hosted, busy: 0 }));
  const zones = shards.map(({ id }, i) => {
    const avatars = all.slice(i * hosted, (i + 1) * hosted);
    return writeZone({ shard: id, hosted, barycenter: avatars[hosted / 2], avatars, links: [] });
  });
  return writeFrame({ shards, proxies: 2, controls: false }, zones);
});

const app = createHttpServer(createRoleContext(SETTINGS.defaults('dev'), { role: 'dev' }).log);
let served = 0;
app.get('/', async (_request, reply) => reply.type('text/html').send((await mapPage()).html));
app.get('/map/world', async () => ({ geometry: 'plane' }));
app.get('/map/crowd', async () => frames[served++ % frames.length]);
const port = await listen(app, '127.0.0.1', 0);

const browser = await chromium.launch({ executablePath: findProgram('chromium', 'google-chrome', 'chromium-browser') });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.addInitScript(`
  const request = requestAnimationFrame;
  window.timings = [];
  window.requestAnimationFrame = (draw) => request((atMs) => {
    const startMs = performance.now();
    draw(atMs);
    timings.push({ atMs, scriptMs: performance.now() - startMs });
  });`);
await page.goto(`http://127.0.0.1:${port}/#key=any`);
await page.waitForSelector('#shards li');
await sleep(1000);
await page.evaluate('timings.length = 0');
await sleep(MEASURE_MS);
const timings = await page.evaluate('timings');
if (process.argv[2]) await page.screenshot({ path: process.argv[2] });
await browser.close();
await app.close();

function summarize(values) {
  const at = (share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)].toFixed(1);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`;
}
console.log(`${MAX_DOTS} avatars, ${frames[0].length} bytes a frame of the feed, ${timings.length} frames drawn`);
console.log(`script:         ${summarize(timings.map(({ scriptMs }) => scriptMs))}`);
console.log(`frame to frame: ${summarize(timings.slice(1).map(({ atMs }, i) => atMs - timings[i].atMs))}`);
