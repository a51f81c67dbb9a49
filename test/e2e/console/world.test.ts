import { mintToken } from '@kiwano/auth';
import { connect } from '@kiwano/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { lacksBrowser, useBrowser } from './browser.ts';

const [FEATURED, SEEN] = ['#fff3b0', '#9be564'];
const jwtSecret = 's'.repeat(32);

async function join(world, options) {
  const avatar = await connect(world.url, { token: world.apiKey, ...options });
  onTestFinished(() => avatar.leave());
  const heard = [];
  for (const event of ['message', 'announcement']) avatar.on(event, ({ data }) => heard.push(data));
  return Object.assign(avatar, { heard });
}

describe.skipIf(lacksBrowser())('the live map beyond neighbors', { timeout: 120_000 }, () => {
  const openTab = useBrowser();

  test('on the sphere: select and walk across 180 degrees, see a performer, and announce at a place', async () => {
    const world = await startWorld({ geometry: 'sphere', shards: 1 });
    const middle = await join(world, { id: 'middle', lat: -16.5, lng: 180, state: { name: 'Mo' } });
    await join(world, { id: 'west', lat: -16.5, lng: 179.9999 });
    await join(world, { id: 'east', lat: -16.5, lng: -179.9999 });
    await join(world, { id: 'north', lat: -16.4999, lng: 180, featured: true });
    await join(world, { id: 'south', lat: -16.5001, lng: -180 });
    const tab = await openTab(`${world.url}/#key=${world.apiKey}`);
    await expect.poll(() => tab.pixels(FEATURED)).toBeGreaterThan(50);
    const pick = () => tab.page.mouse.click(400, 280).then(() => tab.text('#card-place'));
    await expect.poll(pick, { interval: 500 }).toMatch(/^16.50000° S, 180° on shard/);

    await tab.submit('#name', 'Ada');
    await expect.poll(() => tab.texts('#nearby li')).toEqual([expect.stringMatching(/^Mo [\d.]+ m away$/)]);
    const ada = () => [...middle.neighbors.values()].find(({ state }) => state?.name === 'Ada');
    for (const [key, side] of [
      ['ArrowLeft', 1],
      ['ArrowRight', -1],
    ]) {
      await tab.page.keyboard.down(key);
      await expect.poll(() => ada()?.lng * side).toSatisfy((lng) => lng > 179.99 && lng < 179.99999);
      await tab.page.keyboard.up(key);
    }

    const far = await join(world, { id: 'far', lat: 48, lng: 2 });
    await tab.page.selectOption('#audience', 'place');
    await tab.submit('#text', 'mind the gap');
    await expect.poll(() => tab.texts('#chat li')).toEqual(['Announcementmind the gap']);
    await world.post('announce', { data: 'to all' });
    await expect.poll(() => far.heard).toEqual(['to all']);
    expect(tab.problems).toEqual([]);
  });

  test('without the key: a spectator sees the screen, and a player the far crowd and its group', async () => {
    const world = await startWorld({ shards: 1, jwtSecret });
    const token = (claims) => mintToken(claims, 600, { jwtSecret });
    for (const x of [-5, 0, 5]) await join(world, { x, y: 1, id: `at ${x}` });
    const mate = await join(world, { x: 9000, y: 0, token: await token({ sub: 'mate', groups: ['<i>é'] }) });
    const tab = await openTab(world.url);
    await tab.submit('#key', await token({ sub: 'eye', grants: ['spectator'] }));
    await expect.poll(() => tab.text('#watched')).toBe('3 avatars here');
    await expect.poll(() => tab.pixels(SEEN)).toBeGreaterThan(30);
    await tab.page.reload();

    const blue = () =>
      tab.page.evaluate(() => {
        const { data } = document.querySelector('canvas').getContext('2d').getImageData(0, 0, 800, 560);
        return data.filter((value, at) => at % 4 === 2 && value > 240 && data[at - 2] < 150).length;
      });
    await tab.submit('#name', 'Ada');
    expect(await blue()).toBe(0);
    await tab.submit('#token', await token({ sub: 'ada', groups: ['<i>é'] }));
    await expect.poll(blue).toBeGreaterThan(100);
    await tab.page.selectOption('#audience', { label: 'To the group <i>é' });
    await tab.submit('#text', 'hello');
    await expect.poll(() => mate.heard).toEqual([{ say: 'hello' }]);
    await mate.send({ say: 'hi' }, { group: '<i>é' });
    await expect.poll(() => tab.texts('#chat li')).toEqual(['<i>éAdahello', '<i>ématehi']);
    expect(tab.problems).toEqual([]);
  });
});
