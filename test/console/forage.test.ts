import { expect, test } from 'vitest';
import { lacksBrowser, openTab } from './browser.ts';
import { startExample } from './example.ts';

const THING = '#f2e94e';
const PATIENTLY = { timeout: 45_000, interval: 300 };

test.skipIf(lacksBrowser())(
  'the forage example is played, and its objects are on the map',
  { timeout: 150_000 },
  async () => {
    const { browser, url, map } = await startExample('forage');
    const game = await openTab(browser, url, { viewport: { width: 320, height: 420 } });
    const after = (button) => () => game.page.click(button).then(() => game.text('#score'));
    await expect.poll(after('#forage'), PATIENTLY).toMatch(/eaten [1-9]/);
    await expect.poll(after('#attack'), PATIENTLY).toMatch(/hits [1-9]/);
    await game.page.close();

    const tab = await openTab(browser, map);
    await expect.poll(() => tab.pixels(THING)).toBeGreaterThan(100);
    await tab.submit('#name', 'Ada');
    await tab.page.click('#drop');
    const [base, key] = map.split('#key=');
    const listed = async () =>
      (await fetch(`${base}v1/objects?x=0&y=0&radius=500`, { headers: { authorization: `Bearer ${key}` } })).text();
    await expect.poll(listed).toContain('"by":"Ada"');
    expect([game.problems, tab.problems]).toEqual([[], []]);
  },
);
