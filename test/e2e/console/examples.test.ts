import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { connectGateway } from '@kiwano/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { lacksBrowser, useBrowser } from './browser.ts';
import { scriptOf, startExample } from './example.ts';
import { expectChatToStayWithReader, expectEscapeToLeave, expectNothingCovered } from './layout.ts';

const MARKUP = '<img src=x onerror=f()>';
/** Without a graphics card, every pixel of a tab costs time. */
const SMALL = { viewport: { width: 240, height: 400 } };
const [SINGER, NEAR, FAR] = ['#ffd98a', '#6ff0d8', '#8f73e6'];
const PATIENTLY = { timeout: 45_000, interval: 300 };

/** A gateway to the world of an example's live map. */
async function gatewayTo(map) {
  const [url, token] = map.split('#key=');
  const gateway = await connectGateway(url, { token, reconnectTimeoutMs: 0 });
  onTestFinished(() => gateway.close());
  return gateway;
}

test('a taken port ends each example with one line', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void taken.close());
  await once(taken, 'listening');
  const { port } = taken.address();
  const { url, apiKey } = await startWorld({ shards: 1 });
  const env = { ...process.env, PORT: port, KIWANO_URL: url, KIWANO_API_KEY: apiKey };
  for (const script of ['concert/server.js', 'arena/server.js', 'bridge/tavern.js'])
    await expect(promisify(execFile)(process.execPath, [scriptOf(script)], { env })).rejects.toMatchObject({
      code: 1,
      stderr: `Port ${port} is in use. Set PORT to another port.\n`,
    });
});

describe.skipIf(lacksBrowser())('the examples in Chromium', { timeout: 150_000 }, () => {
  const openTab = useBrowser();

  test('concert: a singer, a crowd near and far, and team chat', async () => {
    const { url } = await startExample('concert', { FANS: '400' });
    async function enter(name, team, device) {
      const tab = await openTab(url, device);
      await tab.page.selectOption('select', team);
      await tab.submit('#door input', name);
      await tab.page.waitForSelector('#online li');
      const humans = async (selector) => (await tab.texts(selector)).filter((text) => !text.startsWith('Bot '));
      return { ...tab, online: () => humans('#online li'), chat: () => humans('#chat li') };
    }

    const ada = await enter('Ada', 'foxes');
    await expect.poll(() => ada.text('#lyric')).not.toBe('');
    await expect.poll(() => ada.text('#far')).toMatch(/crowd of 40[12]\./);
    expect(Number(/\d+/.exec(await ada.text('#near')))).toSatisfy((seen) => seen > 5 && seen < 200);
    for (const color of [SINGER, NEAR, FAR]) await expect.poll(() => ada.pixels(color)).toBeGreaterThan(20);

    await ada.page.setViewportSize(SMALL.viewport);
    const [bo, owl] = [await enter(MARKUP, 'foxes', SMALL), await enter('Owl', 'owls', SMALL)];
    await expect.poll(ada.online).toEqual([MARKUP]);
    await expect.poll(bo.online).toEqual(['Ada']);
    await bo.submit('#say input', MARKUP);
    await expect.poll(ada.chat).toEqual([MARKUP + MARKUP]);
    await owl.submit('#say input', 'hoot');
    await expect.poll(owl.chat).toEqual(['Owlhoot']);
    await bo.page.goto('about:blank');
    await expect.poll(ada.online).toEqual([]);

    expect([await ada.chat(), await owl.online()]).toEqual([[MARKUP + MARKUP], []]);
    expect(await ada.page.locator('img').count()).toBe(0);
    expect([ada.problems, bo.problems, owl.problems]).toEqual([[], [], []]);
    expect((await fetch(`${url}/ticket?name=Eve&team=band`)).status).toBe(400);
  });

  test('concert: a long roster and chat, a double click, and a restart of the server', async () => {
    const server = await startExample('concert', { FANS: '0' });
    const { page, text, texts, submit, problems } = await openTab(server.url);
    await submit('#door input', 'Ada');
    const gateway = await gatewayTo(server.map);
    const [mate] = await Promise.all(
      Array.from({ length: 60 }, (_, x) => gateway.join({ id: `Mate ${x}`, x: x - 30, y: -20, groups: ['foxes'] })),
    );
    await expect.poll(() => texts('#online li')).toHaveLength(60);
    let lines = 0;
    async function addLine(say = `Line ${lines}`) {
      await mate.send({ say }, { group: 'foxes' });
      await expect.poll(() => texts('#chat li')).toHaveLength(++lines);
    }
    await addLine('A long story. '.repeat(100));
    await expectChatToStayWithReader(page, '#scroller', addLine);
    await page.fill('#say input', 'once');
    await page.dblclick('#say button');
    await submit('#say input', 'twice');
    await expect.poll(async () => (await texts('#chat li')).slice(lines)).toEqual(['Adaonce', 'Adatwice']);
    await expectEscapeToLeave(page, '#say input');

    await server.stop();
    await expect.poll(() => text('#status')).toContain('No connection');
    await submit('#say input', 'still here');
    expect([await text('#problem'), await text('#status')]).toEqual([
      expect.stringContaining('Not sent'),
      expect.stringContaining('No connection'),
    ]);
    await expectNothingCovered(page, '#status, #problem, #scroller, #online');
    await server.startAgain();
    await expect.poll(() => text('#status'), PATIENTLY).toBe('');
    await page.click('#say button');
    await expect.poll(async () => (await texts('#chat li')).at(-1)).toBe('Adastill here');
    expect(problems).toEqual([]);
  });
});
