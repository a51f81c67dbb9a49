import { createHmac } from 'node:crypto';
import { startDevFleet } from '@kiwano/cli';
import { freePort } from '@kiwano/runtime/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { lacksBrowser, PHONE, startIngress, useBrowser } from './browser.ts';
import { expectChatToStayWithReader, expectEscapeToLeave, expectNothingCovered } from './layout.ts';

const MARKUP = '<img src=x onerror=f()>';
const OBJECT = '#f2e94e';

function tokenFor(sub, secret) {
  const parts = [{ alg: 'HS256' }, { sub, exp: Date.now() / 1000 + 600 }];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${createHmac('sha256', secret).update(signed).digest('base64url')}`;
}

/** Where a tab says that its one named neighbor is. */
async function neighborIn(tab) {
  const [, name, x, y] = /^(.*) at (\S+), (\S+)$/.exec((await tab.texts('#nearby li'))[0]) ?? [];
  return { name, x: Number(x), y: Number(y) };
}

describe.skipIf(lacksBrowser())('the live map in Chromium', { timeout: 120_000 }, () => {
  const openTab = useBrowser();

  test('two tabs see each other move and chat, by keyboard and by touch, with text as text', async () => {
    const world = await startWorld({ shards: 1 });
    const ada = await openTab(`${world.url}/#key=${world.apiKey}`);
    const bo = await openTab(world.url, PHONE);
    await ada.submit('#name', 'Ada');
    await bo.submit('#name', MARKUP);
    await expect.poll(() => neighborIn(ada)).toMatchObject({ name: MARKUP });
    await expect.poll(() => neighborIn(bo)).toMatchObject({ name: 'Ada' });

    const [adaBefore, boBefore] = [await neighborIn(bo), await neighborIn(ada)];
    await ada.page.keyboard.down('ArrowRight');
    await expect.poll(async () => (await neighborIn(bo)).x).toBeGreaterThan(adaBefore.x + 1);
    await ada.page.keyboard.up('ArrowRight');
    await bo.page.touchscreen.tap(180, 200);
    await expect.poll(async () => (await neighborIn(ada)).y).toBeGreaterThan(boBefore.y + 1);

    await ada.submit('#text', 'hello');
    await expect.poll(() => bo.texts('#chat li')).toEqual(['Adahello']);
    await bo.submit('#text', MARKUP);
    await expect.poll(() => ada.texts('#chat li')).toEqual(['Adahello', MARKUP + MARKUP]);
    await world.post('announce', { data: MARKUP });
    await expect.poll(() => bo.texts('#chat .announcement')).toEqual([`Announcement${MARKUP}`]);

    expect(await ada.page.locator('img').count()).toBe(0);
    expect([ada.problems, bo.problems]).toEqual([[], []]);
    expect(bo.requests.map((url) => new URL(url).pathname)).toEqual([
      '/',
      '/map/world',
      '/v1/connect',
      expect.stringMatching('^/ws/'),
    ]);
    expect([ada.page.url(), ...ada.requests].join()).not.toContain(world.apiKey);
  });

  test('a shard is killed and the map recovers; the buttons add bots and a shard', async () => {
    const world = await startWorld({ shards: 2, splitAt: 30 });
    const tab = await openTab(`${world.url}/#key=${world.apiKey}`);
    const { page } = tab;
    const hosted = async () => (await tab.texts('#shards .hosted')).map(Number);
    const colorOf = (row) =>
      page
        .locator('#shards li')
        .nth(row)
        .evaluate((li) => li.style.getPropertyValue('--color'));
    const sharedByTwo = ([a, b, ...others]) => a > 0 && b > 0 && a + b === 100 && others.length === 0;
    await page.click('text=Add bots');
    await expect.poll(hosted).toSatisfy(sharedByTwo);
    const [killed, survivor] = [await colorOf(0), await colorOf(1)];
    await expect.poll(() => tab.pixels(killed)).toBeGreaterThan(100);

    await page.locator('#shards button').first().click();
    await expect.poll(hosted).toEqual([100]);
    await expect.poll(() => tab.pixels(killed)).toBe(0);
    await expect.poll(() => tab.pixels(survivor)).toBeGreaterThan(300);
    await expect.poll(() => tab.text('#status')).toBe('Live');

    await page.click('text=Add shard');
    await expect.poll(hosted).toSatisfy(sharedByTwo);
    expect(tab.problems).toEqual([]);
  });

  test('with every panel full, no control is covered, and chat, double clicks, Esc and objects behave', async () => {
    const world = await startWorld({ shards: 12, splitAt: 1000 });
    const mo = await world.join('mo', 0, 0, { state: { name: 'Mo', story: 'long '.repeat(100) } });
    const { page, text, texts, submit, problems } = await openTab(`${world.url}/#key=${world.apiKey}`);
    const clickMiddle = (selector) => () => page.mouse.click(400, 280).then(() => text(selector));
    await expect.poll(clickMiddle('#card-id'), { interval: 500 }).toBe('mo');
    await submit('#name', 'Ada');
    await expect.poll(() => text('#sight')).toBe('You see 1 avatar');
    let lines = 0;
    async function addLine(data = `Line ${lines}`) {
      await world.post('announce', { data });
      await expect.poll(() => texts('#chat li')).toHaveLength(++lines);
    }
    await addLine('A long story. '.repeat(20));
    await expectChatToStayWithReader(page, '#chat-scroller', addLine);

    const [{ id, x, y }] = mo.neighbors.values();
    await mo.putObject({ id: 'a coin', x, y });
    // A click that comes before the coin, or before the camera is there, makes Ada walk away from it.
    const pickUp = () => clickMiddle('#notice')().finally(() => world.post('teleport', { id, x, y }));
    await expect.poll(pickUp, { interval: 500 }).toBe('You picked up a coin.');
    await expectNothingCovered(page, '#chat-scroller');

    const posts = [];
    page.on('request', (request) => request.method() !== 'GET' && posts.push(new URL(request.url()).pathname));
    // With the pause of a hand, in which the first request is answered.
    await page.dblclick('text=Add shard', { delay: 150 });
    await page.dblclick('#drop');
    await page.fill('#text', 'once');
    await page.dblclick('#say button');
    await submit('#text', 'twice');
    await expect.poll(() => mo.heard.message.map(({ data }) => data.say)).toEqual(['once', 'twice']);
    await expect.poll(() => [...mo.objects.values()]).toMatchObject([{ state: { by: 'Ada' } }]);
    expect(posts).toEqual(['/dev/shards']);
    await expectEscapeToLeave(page, '#text');
    expect(problems).toEqual([]);
  });

  test('objects are drawn for a spectator', async () => {
    const world = await startWorld({ shards: 1 });
    const mo = await world.join('mo', 0, 0);
    for (const x of [-3, -2, 2, 3]) await mo.putObject({ id: `coin ${x}`, x, y: x });
    const tab = await openTab(`${world.url}/#key=${world.apiKey}`);
    await expect.poll(() => tab.pixels(OBJECT)).toBeGreaterThan(100);
  });

  test('an outage stays on screen and keeps the chat; a new key and a new geometry are told', async () => {
    const port = await freePort();
    let fleet;
    async function start(settings) {
      fleet = await startDevFleet({ port, shards: 1, logLevel: 'error', ...settings });
    }
    async function stop() {
      await fleet?.stop();
      fleet = undefined;
    }
    onTestFinished(stop);
    await start({});
    const { url, apiKey } = fleet;
    const { page, text, texts, submit, problems } = await openTab(`${url}/#key=${apiKey}`);
    await page.clock.install();
    await submit('#name', 'Ada');
    await page.waitForSelector('#text');

    await stop();
    await expect.poll(() => text('#outage')).toContain('The server does not answer');
    await submit('#text', 'still here');
    await expect.poll(() => text('#notice')).toMatch(/^Not sent/);
    await expectNothingCovered(page, '#outage');
    await page.clock.fastForward(60_000);
    expect([await page.isVisible('#notice'), await page.isVisible('#outage')]).toEqual([false, true]);

    await start({});
    await expect.poll(() => text('#key-problem')).toContain('open the new link');
    await expect.poll(() => page.isVisible('#outage')).toBe(false);
    await page.click('#say button');
    await expect.poll(() => texts('#chat li')).toEqual(['Adastill here']);
    await submit('#key', fleet.apiKey);
    await expect.poll(() => text('#status')).toBe('Live');

    const settings = { apiKey: fleet.apiKey, geometry: 'sphere' };
    await stop();
    await start(settings);
    await expect.poll(() => text('#outage-text')).toContain('restarted as a sphere');
    await expectNothingCovered(page, '#outage');
    await Promise.all([page.waitForEvent('load'), page.click('#reload')]);
    await expect.poll(() => text('#status')).toBe('Live');
    expect([await page.isVisible('#outage'), problems]).toEqual([false, []]);
  });

  test('under a path of an ingress, in a world with tokens: select, join by key or token, and be kicked', async () => {
    const [port, jwtSecret, apiKey] = [await freePort(), 's'.repeat(32), 'a+b&c%'];
    const address = await startIngress(port);
    const world = await startWorld({ shards: 1, port, jwtSecret, apiKey, advertise: `ws://${address}` });
    const places = [
      [MARKUP, 0, 0],
      ['east', 10, 0],
      ['west', -10, 0],
      ['north', 0, 10],
      ['south', 0, -10],
    ];
    for (const place of places) await world.join(...place, { token: apiKey });

    const operator = await openTab(`http://${address}#key=${encodeURIComponent(apiKey)}`);
    await expect.poll(() => operator.text('#total')).toBe('5');
    // The middle of what the panels leave free.
    const pick = () => operator.page.mouse.click(400, 280).then(() => operator.text('#card-id'));
    await expect.poll(pick, { interval: 500 }).toBe(MARKUP);
    await expect.poll(() => operator.texts('#card-hops li')).toEqual(['4hop 1', '0lingering']);
    await operator.submit('#name', 'Op');
    await expect.poll(() => operator.text('#sight')).toBe('You see 5 avatars');

    const guest = await openTab(`http://${address}/#key=wrong`);
    await expect.poll(() => guest.text('#key-problem')).toContain('That key is not accepted.');
    await guest.submit('#name', 'Guest');
    await guest.submit('#token', tokenFor('guest', jwtSecret));
    await expect.poll(() => guest.text('#sight')).toBe('You see 6 avatars');
    await world.post('kick', { id: 'guest', reason: 'closing time' });
    await expect.poll(() => guest.text('#join-problem')).toContain('closing time');
    expect([...operator.requests, ...guest.requests].filter((url) => !url.includes(`//${address}`))).toEqual([]);
    expect([operator.problems, guest.problems]).toEqual([[], []]);
  });
});
