import { expect, test } from 'vitest';
import { lacksBrowser, openTab } from './browser.ts';
import { startExample } from './example.ts';

const MARKUP = '<img src=x onerror=f()>';
/** Without a graphics card, every pixel of a tab costs time. */
const SMALL = { viewport: { width: 240, height: 400 } };
const [SINGER, NEAR, FAR] = ['#ffd98a', '#6ff0d8', '#8f73e6'];

test.skipIf(lacksBrowser())(
  'the concert example: a singer, a crowd near and far, and team chat',
  { timeout: 120_000 },
  async () => {
    const { browser, url } = await startExample('concert', { FANS: '400' });
    async function enter(name, team, device) {
      const tab = await openTab(browser, url, device);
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
  },
);
