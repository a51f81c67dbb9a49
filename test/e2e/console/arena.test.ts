import { connect, connectGateway } from '@kiwano/client';
import { createApiClient } from '@kiwano/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startSlowLine } from '../../support/slow-line.ts';
import { lacksBrowser, useBrowser } from './browser.ts';
import { startExample } from './example.ts';
import { expectNothingCovered } from './layout.ts';

const MARKUP = '<img src=x>';
const PATIENTLY = { timeout: 45_000, interval: 100 };
/** Without a graphics card, every pixel of a tab costs time. */
const SMALL = { viewport: { width: 240, height: 320 } };
/** On the arena's map. The ground from `OPEN` to beyond the portal is free of walls and loot. */
const [BASE, GOLD, OPEN, PORTAL] = [3.5, 9.5, 12.5, 15.5].map((x) => ({ x, y: 11.5 }));
const DUNGEON_PORTAL = { x: 3.5, y: 3.5 };
const MONSTERS_ROOM = { x: 3.5, y: 9.5 };
const fromRoom = ({ x, y }) => Math.hypot(x - MONSTERS_ROOM.x, y - MONSTERS_ROOM.y);
const [SPEED, MAX_REWIND_MS] = [4.8, 500];

async function startArena(variables = { MONSTERS: '0' }) {
  const server = await startExample('arena', variables);
  const [worldUrl, apiKey] = server.map.split('/#key=');
  const api = createApiClient(worldUrl, { apiKey });
  async function join(name, team, at) {
    const me = await connect(worldUrl, { x: 0, y: 0, state: { name, team }, reconnectTimeoutMs: 0 });
    onTestFinished(() => me.leave());
    await api.teleport({ id: me.id, ...at });
    return me;
  }
  return { ...server, worldUrl, apiKey, api, join };
}

describe.skipIf(lacksBrowser())('the arena in Chromium, through 100 ms of round trip', { timeout: 150_000 }, () => {
  const openTab = useBrowser();

  /** In the page, `game` is its main module. */
  async function enter(arena, device) {
    const tab = await openTab(arena.url, device);
    const { page } = tab;
    let worldPort;
    const slowPort = await startSlowLine(() => worldPort);
    await page.route('**/world', async (route) => {
      const reply = await fetch(route.request().url()).catch(() => undefined);
      if (!reply?.ok) return route.abort();
      const url = await reply.text();
      worldPort = Number(new URL(url).port);
      return route.fulfill({ body: `http://127.0.0.1:${slowPort}` });
    });
    await tab.submit('#door input', 'Ada');
    await page.evaluate("import('./main.js').then((game) => void Object.assign(window, { game }))");
    await expect.poll(() => tab.text('#hp')).toBe('100');
    expect(tab.requests.at(-1)).toContain(`ws://127.0.0.1:${slowPort}/`);
    const id = await page.evaluate(() => game.player.me.id);
    const drawn = () => page.evaluate(() => ({ x: game.scene.self.x, y: game.scene.self.y }));
    async function goTo(at) {
      await arena.api.teleport({ id, ...at });
      await expect.poll(drawn).toEqual(at);
    }
    return { ...tab, id, drawn, goTo };
  }

  test('a key moves the avatar in the next frame, and a shot at what the shooter saw hits', async () => {
    const arena = await startArena();
    const { page, id, drawn, goTo, problems } = await enter(arena, SMALL);
    await goTo(OPEN);
    await page.evaluate(() => {
      window.correctionsBefore = game.player.prediction.corrections;
      const afterFrame = () => Object.assign(window, { first: [game.scene.self.x, game.player.me.position.x] });
      addEventListener('keydown', () => requestAnimationFrame(afterFrame), { once: true });
    });
    await page.keyboard.down('KeyD');
    await page.waitForFunction(() => game.scene.self.x > 15);
    await page.keyboard.up('KeyD');
    expect(await page.evaluate(() => first)).toEqual([12.58, OPEN.x]);
    const end = await drawn();
    await expect.poll(() => page.evaluate(() => game.player.me.position)).toMatchObject(end);
    expect(await page.evaluate(() => game.player.prediction.corrections - correctionsBefore)).toBe(0);
    expect(await arena.api.findAvatar({ id })).toMatchObject(end);

    await goTo(OPEN);
    const bo = await arena.join('Bo', 'blue', { x: 16.5, y: 9 });
    let inputs = 0;
    const running = setInterval(() => bo.input({ dx: 0, dy: inputs++ % 120 < 60 ? 1 : -1 }), 17);
    onTestFinished(() => clearInterval(running));
    await page.evaluate(() => {
      const { me } = game.player;
      const { call } = me;
      me.call = async (name, data) => {
        const [aimedAt] = game.scene.others;
        const hit = await call(name, data);
        const missBy = Math.abs(me.neighbors.values().next().value.y - aimedAt.y);
        window.shot = { hit, missBy, ageMs: me.serverTime() - data.seenAt };
        return hit;
      };
    });
    await page.waitForFunction(() => game.scene.others.length === 1);
    const shots = [];
    async function shoot() {
      await arena.api.patchAvatar({ id: bo.id, trusted: { name: 'Bo', team: 'blue', hp: 100 } });
      await page.evaluate(() => Object.assign(window, { shot: undefined }));
      // The page ignores the key while it reloads.
      while (!(await page.evaluate(() => shot))) await page.keyboard.press('Space', { delay: 20 });
      shots.push(await page.evaluate(() => shot));
      // On a busy machine a picture can be older than the rules accept.
      return shots.filter(({ ageMs }) => ageMs < MAX_REWIND_MS);
    }
    // Bo has by then run out of the line of fire.
    await expect.poll(async () => (await shoot()).filter(({ missBy }) => missBy > 0.8).length, PATIENTLY).toBe(3);
    for (const { hit, ageMs } of shots) if (ageMs < MAX_REWIND_MS) expect(hit).toMatchObject({ name: 'Bo' });
    expect(problems).toEqual([]);
  });

  test('a client that lies gains nothing', async () => {
    const arena = await startArena();
    const { page, id, goTo } = await enter(arena, SMALL);
    await arena.api.patchAvatar({ id, trusted: { name: 'Ada', team: 'amber', hp: 30 } });
    const answers = await page.evaluate(async () => {
      const { me } = game.player;
      const nextError = () => new Promise((resolve) => me.on('error', ({ code }) => resolve(code)));
      const codeOf = (request) => request.catch(({ code }) => code);
      me.setState({ name: 'Ada', team: 'blue', hp: 100, trusted: { hp: 100 } });
      me.move({ x: 15.5, y: 11.5 });
      const move = await nextError();
      me.input({ dx: 50, dy: 0 });
      const stride = await nextError();
      const shots = [1, 2].map(() => codeOf(me.call('shoot', { angle: 0, seenAt: 0 })));
      return {
        move,
        stride,
        shots: await Promise.all(shots),
        heal: await codeOf(me.call('hit', { damage: -70 })),
        farLoot: await codeOf(me.call('take', 'heart-0')),
        ownLoot: await codeOf(me.putObject({ id: 'mine', x: 3.5, y: 11.5, state: { loot: 'heart' } })),
        farPortal: await codeOf(me.call('enterPortal')),
        travel: await codeOf(me.travel({ space: 'elsewhere', x: 15.5, y: 11.5 })),
      };
    });
    expect(answers).toEqual({
      move: 'forbidden',
      stride: 'refused',
      shots: [null, 'refused'],
      heal: 'not_found',
      farLoot: 'refused',
      ownLoot: 'refused',
      farPortal: 'refused',
      travel: 'refused',
    });
    expect(await arena.api.findAvatar({ id })).toMatchObject({ ...BASE, space: 'default' });
    expect((await arena.api.patchAvatar({ id })).trusted).toMatchObject({ team: 'amber', hp: 30 });

    /** Sends the inputs at once, past the SDK's own pacing, and resolves with the time until the last has counted. */
    const flood = (count) =>
      page.evaluate(async (count) => {
        const { me } = game.player;
        const last = new Promise((resolve) => me.on('self', (self) => self.seq === seq && resolve()));
        const startMs = performance.now();
        me.world.inputsPerSecond = 100_000;
        const seq = Array.from({ length: count }, () => me.input({ dx: 1, dy: 0 })).at(-1);
        await last;
        return { seconds: (performance.now() - startMs) / 1000, x: me.position.x };
      }, count);
    expect((await flood(30)).x).toBeLessThanOrEqual(4.6);
    await goTo(OPEN);
    const { seconds, x } = await flood(90);
    expect(x).toBe(19.7);
    // A client may save up a quarter of a second.
    expect(x - OPEN.x).toBeLessThan(SPEED * (seconds + 0.25));
  });

  test('by touch: loot and hits show, no control is covered, and the page outlasts a restart', async () => {
    const arena = await startArena();
    const { page, text, drawn, goTo, problems } = await enter(arena, { ...SMALL, hasTouch: true, isMobile: true });
    await goTo({ ...GOLD, x: GOLD.x - 1.5 });
    const { x, y, width, height } = await page.locator('#stick').boundingBox();
    const finger = await page.context().newCDPSession(page);
    const touchPoints = [{ x: x + width - 10, y: y + height / 2 }];
    await finger.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints });
    await page.waitForFunction(() => game.scene.self.x > 9);
    await finger.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await expect.poll(() => text('#news')).toBe('You found 10 gold');
    await expect.poll(() => text('#gold')).toBe('10 gold');

    await goTo(PORTAL);
    const bo = await arena.join(MARKUP, 'blue', OPEN);
    await expect.poll(() => bo.neighbors.size).toBe(1);
    await bo.call('shoot', { angle: 0, seenAt: bo.serverTime() });
    await expect.poll(() => text('#news')).toBe(`${MARKUP} hit you`);
    await expect.poll(() => text('#hp')).toBe('75');
    await page.waitForFunction(() => game.scene.others.length === 1);
    await page.tap('#fire');
    await expect.poll(() => bo.trusted.hp).toBe(75);

    await arena.stop();
    await expect.poll(() => text('#status')).toContain('No connection');
    await expectNothingCovered(page, '#stick, #status, header');
    expect(await text('#status')).toContain('No connection');
    await arena.startAgain();
    await expect.poll(() => text('#status'), PATIENTLY).toBe('');
    await expect.poll(drawn).toEqual(BASE);
    expect([await text('#hp'), problems]).toEqual(['100', []]);
  });
});

test('the arena: a dungeon comes and goes, fog hides the other team, and monsters hide nobody', async () => {
  const { api, apiKey, worldUrl, join } = await startArena();
  const party = [
    await join('Cy', 'amber', PORTAL),
    await join('Di', 'amber', PORTAL),
    await join('Ed', 'blue', PORTAL),
  ];
  const [cy, di, ed] = party;
  const put = (me, at) => api.teleport({ id: me.id, ...at });
  await Promise.all(party.map((me) => me.call('enterPortal')));
  await expect.poll(() => party.map(({ space }) => space)).not.toContain('default');
  expect([di.space === cy.space, ed.space === cy.space]).toEqual([true, false]);
  const dungeon = cy.space;
  await expect.poll(() => cy.objects.size).toBe(7);
  await expect.poll(async () => (await api.findSpace({ name: dungeon })).avatars).toBe(7);
  await put(cy, MONSTERS_ROOM);
  await expect.poll(() => cy.trusted.hp).toBeLessThan(100);
  async function shootNearest() {
    const [{ x, y }] = [...cy.neighbors.values()].sort((a, b) => fromRoom(a) - fromRoom(b));
    const angle = Math.atan2(y - MONSTERS_ROOM.y, x - MONSTERS_ROOM.x);
    return cy.call('shoot', { angle, seenAt: cy.serverTime() });
  }
  await expect.poll(shootNearest, { interval: 400 }).toEqual({ name: 'A monster', hp: 0 });
  await expect.poll(() => cy.objects.size).toBe(8);
  await put(cy, DUNGEON_PORTAL);
  await Promise.all(party.map((me) => me.call('enterPortal')));
  await expect.poll(() => party.map(({ space }) => space)).toEqual(['default', 'default', 'default']);

  const sees = (me) => party.filter(({ id }) => me.neighbors.has(id));
  // A wall stands between the base and the gold.
  await Promise.all([put(cy, BASE), put(di, { x: 1.5, y: 1.5 }), put(ed, GOLD)]);
  await expect.poll(() => party.map(sees)).toEqual([[di], [cy], []]);
  await put(di, OPEN);
  await expect.poll(() => party.map(sees)).toEqual([[di, ed], [cy, ed], [di]]);

  await put(di, { ...GOLD, x: GOLD.x + 1 });
  const takes = await Promise.allSettled([di, ed].map((me) => me.call('take', 'gold-2')));
  expect(takes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

  const gateway = await connectGateway(worldUrl, { token: apiKey, reconnectTimeoutMs: 0 });
  onTestFinished(() => gateway.close());
  const crowd = Array.from({ length: 100 }, (_, n) => ({ id: `${n}`, x: 1.2 + (n % 10) / 2, y: 9.2 + n / 20 }));
  await Promise.all(crowd.map((npc) => gateway.join({ ...npc, fields: { background: true } })));
  await expect.poll(async () => (await api.explain({ viewer: cy.id, target: di.id })).reason).toBe('near');

  await api.patchAvatar({ id: di.id, trusted: { ...di.trusted, hp: 1 } });
  expect(await ed.call('shoot', { angle: 0, seenAt: ed.serverTime() })).toEqual({ name: 'Di', hp: 0 });
  await expect.poll(() => ({ ...di.position, ...di.trusted })).toMatchObject({ ...BASE, hp: 100 });

  await expect
    .poll(async () => (await api.listObjects({ space: dungeon, ...OPEN, radius: 50 })).objects, PATIENTLY)
    .toEqual([]);
  expect((await api.findSpace({ name: dungeon })).avatars).toBe(0);
});
