import { describe, expect, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';
import { JWT_SECRET, tokenWith } from '../../support/spaces.ts';
import { lacksBrowser, useBrowser } from './browser.ts';
import { expectNothingCovered } from './layout.ts';

const ODD_NAME = `<img src=x onerror=f()> &?#%${'W'.repeat(36)}`;

describe.skipIf(lacksBrowser())('spaces on the live map in Chromium', { timeout: 120_000 }, () => {
  const openTab = useBrowser();

  test('spaces are listed in pages, found and shown, with the reason for each avatar in a view', async () => {
    const world = await startWorld({ shards: 1, splitAt: 1000, k: 1 });
    const rooms = Array.from({ length: 60 }, (_, i) => `room ${i}`);
    await Promise.all(rooms.map((name) => world.put('space', { name, k: 2 })));
    await world.put('space', { name: ODD_NAME, near: { count: 4, radius: 11 } });
    await world.join('outside', 0, 0);
    // Two close neighbors stand between `me` and each of `behind`, `friend` and `stranger`.
    const places = { me: [0, 0], a: [4, 3], b: [4, -3], c: [-4, 3], d: [-4, -3], behind: [10, 0], star: [0, 30] };
    for (const [id, [x, y]] of Object.entries({ ...places, friend: [-40, 0], stranger: [40, 0], low: [0, -30] }))
      await world.join(id, x, y, { space: ODD_NAME });
    await world.patch('avatar', { id: 'me', pinned: ['friend'], blocked: ['low'] });
    await world.patch('avatar', { id: 'star', featured: true });

    const { page, text, texts, submit, problems } = await openTab(`${world.url}/#key=${world.apiKey}`);
    const shown = () => texts('#space-name, #space-count');
    const listed = () => texts('#spaces-list bdi');
    await expect.poll(shown).toEqual(['default', '1 avatar']);
    await page.click('#space');
    const names = [ODD_NAME, 'default', ...rooms.toSorted()];
    await expect.poll(listed).toEqual(names.slice(0, 50));
    await expectNothingCovered(page, '#spaces-next');
    await page.click('#spaces-next');
    await expect.poll(listed).toEqual(names.slice(50));
    await page.fill('#space-field', 'room 1');
    await expect.poll(listed).toEqual(names.filter((name) => name.startsWith('room 1')));
    await page.fill('#space-field', '<');
    await expect.poll(() => texts('#spaces-list li')).toEqual([`${ODD_NAME}10 avatars`]);
    await page.click('#spaces-list button');
    await expect.poll(shown).toEqual([ODD_NAME, '10 avatars']);

    await expect.poll(() => page.mouse.click(400, 280).then(() => text('#card-id')), { interval: 500 }).toBe('me');
    await expect
      .poll(() => texts('#card-view li'))
      .toEqual(['friendpinned', 'starperformer', 'behindnear', 'ahop 1', 'bhop 1', 'chop 1', 'dhop 1']);
    expect(await texts('#card-hops li')).toEqual(['4hop 1', '1near', '1pinned', '1performer', '0lingering']);

    await submit('#name', 'Ada');
    await expect.poll(shown).toEqual([ODD_NAME, '11 avatars']);
    await expectNothingCovered(page, '#card-id');
    await world.post('teleport', { id: 'me', space: 'attic', x: 0, y: 0 });
    await expect.poll(() => text('#notice')).toContain('has gone to the space "attic"');
    await page.click('#space');
    await submit('#space-field', 'attic');
    await expect.poll(shown).toEqual(['attic', '2 avatars']);
    await expect.poll(() => text('#sight')).toBe('You see 1 avatar');
    expect([await page.locator('img').count(), problems]).toEqual([0, []]);
  });

  test('a spectator starts in the space of its token, and goes only where the token allows', async () => {
    const world = await startWorld({ shards: 1, jwtSecret: JWT_SECRET });
    for (const [x, space] of ['hall', 'attic', 'attic'].entries())
      await world.join(`a${x}`, x, 0, { space, token: world.apiKey });
    const { page, text, texts, submit, problems } = await openTab(world.url);
    const shown = () => texts('#space-name, #watched');
    const goTo = (space) => page.click('#space').then(() => submit('#space-field', space));
    await submit('#key', await tokenWith({ sub: 'eye', grants: ['spectator'], space: 'hall', spaces: ['attic'] }));
    await expect.poll(shown).toEqual(['hall', '1 avatar here']);
    await goTo('vault');
    await expect.poll(() => text('#notice')).toContain('space');
    expect(await shown()).toEqual(['hall', '1 avatar here']);
    await goTo('attic');
    await expect.poll(shown).toEqual(['attic', '2 avatars here']);
    expect(problems).toEqual([]);
  });
});
