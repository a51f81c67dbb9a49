import { describe, expect, test } from 'vitest';
import { lacksBrowser, PHONE, useBrowser } from '../console/browser.ts';
import { expectChatToStayWithReader, expectEscapeToLeave, expectNothingCovered } from '../console/layout.ts';
import { HOST_KEY, startConference } from './conference.ts';
import { FAKE_MICROPHONE } from './microphone.ts';

const MARKUP = '<img src=x onerror=f()>';
/** Without a graphics card, every pixel of a tab costs time. */
const SMALL = { viewport: { width: 300, height: 400 }, hasTouch: true };
const PATIENTLY = { timeout: 45_000, interval: 200 };

/** Runs in the page. */
function recordConnections() {
  window.connections = [];
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(options) {
      super(options);
      connections.push(this);
    }
  };
}

/** Runs in the page. Energy grows only while sound that is not silence is played. */
async function readConnections() {
  const open = connections.filter(({ connectionState }) => connectionState !== 'closed');
  const reports = await Promise.all(open.map(async (connection) => [...(await connection.getStats()).values()]));
  const received = reports.flat().filter(({ type }) => type === 'inbound-rtp');
  const sending = open.some((connection) => connection.getSenders()[0]?.track);
  return { made: connections.length, open: open.length, sending, energy: received[0]?.totalAudioEnergy ?? 0 };
}

describe.skipIf(lacksBrowser())('the conference in Chromium, through a slow line', { timeout: 150_000 }, () => {
  const openTab = useBrowser({ args: FAKE_MICROPHONE });

  async function enter(url, name, device = SMALL) {
    const tab = await openTab(url, device);
    const { page } = tab;
    await page.evaluate(recordConnections);
    await tab.submit('#door input', name);
    await page.waitForSelector('canvas');
    const calls = () => page.evaluate(readConnections);
    return {
      ...tab,
      calls,
      said: () => tab.texts('#lines .said p'),
      async hearsSound() {
        const { energy } = await calls();
        await expect.poll(async () => (await calls()).energy, PATIENTLY).toBeGreaterThan(energy);
      },
      async act(id, label) {
        await page.tap('#tabs [value=people]');
        const row = page.locator('#people details', { has: page.getByText(id, { exact: true }) });
        if (!(await row.evaluate(({ open }) => open))) await row.locator('summary').tap();
        await row.getByRole('button', { name: label }).tap();
      },
    };
  }

  test('a call survives a step and a crowd, ends at parting, is private in a room, and carries from the stage', async () => {
    const { url, api, gateway, enter: enterBySdk } = await startConference();
    const [ada, bo] = [await enter(`${url}/#host=${HOST_KEY}`, 'Ada'), await enter(url, 'Bo')];
    const put = (id, x) => api().teleport({ id, x, y: 8.5 });
    const xOf = async (id) => (await api().findAvatar({ id })).x;
    const both = () => Promise.all([ada.calls(), bo.calls()]);
    const bothHear = () => Promise.all([ada.hearsSound(), bo.hearsSound()]);
    await Promise.all([put('Ada', 8), put('Bo', 11.9)]);
    for (const { page } of [ada, bo]) await page.tap('#voice');
    await bothHear();
    const first = (await both()).map(({ made }) => ({ made, open: 1 }));

    // Bo is now too far to start a call. Then 70 people who want one stand around and between the two.
    await expect
      .poll(() => bo.page.keyboard.press('ArrowRight', { delay: 60 }).then(() => xOf('Bo')))
      .toBeGreaterThan(12.1);
    const crowd = await gateway();
    const state = { wants: ['Ada', 'Bo'] };
    const spotOf = (index) => ({ x: 7.25 + 0.5 * (index % 14), y: 7.75 + 0.5 * Math.floor(index / 14) });
    await Promise.all(
      Array.from({ length: 70 }, (_, index) =>
        crowd.join({ id: `A ${index}`, space: 'floor-1', ...spotOf(index), state }),
      ),
    );
    await expect.poll(async () => (await api().explain({ viewer: 'Ada', target: 'Bo' })).reason).toBe('pinned');
    await expect.poll(async () => (await api().findAvatar({ id: 'Ada' })).state.wants).toHaveLength(6);
    await bothHear();
    expect(await both()).toMatchObject(first);
    await crowd.close();

    await bo.page.keyboard.down('KeyD');
    await expect.poll(both).toMatchObject([{ open: 0 }, { open: 0 }]);
    await bo.page.keyboard.up('KeyD');

    // The spy's client is its own. It stands at the room's coordinates, and asks for calls with both.
    const spy = await enterBySdk('Spy', { state });
    await ada.act('Bo', 'Invite to my room');
    await ada.page.getByRole('button', { name: 'My room', exact: true }).tap();
    await bo.act('Ada', 'Visit room');
    await expect.poll(spy.sees).toEqual([]);
    await api().teleport({ id: 'Spy', x: 5.5, y: 7.5 });
    spy.heard.length = 0;
    await bothHear();
    await expect(spy.travel({ space: 'room-Ada', x: 5.5, y: 7.5 })).rejects.toThrow('That room is private.');
    await expect(spy.send({ signal: {} }, { to: 'Ada' })).rejects.toMatchObject({ code: 'not_neighbor' });
    await bo.page.tap('#tabs [value=chat]');
    await bo.submit('#say input', MARKUP);
    await expect.poll(ada.said).toEqual([MARKUP]);
    expect([spy.sees(), spy.heard, await both()]).toMatchObject([[], [], [{ open: 1 }, { open: 1 }]]);

    await ada.act('Bo', 'Uninvite');
    await expect.poll(spy.sees).toEqual(['Bo']);
    await expect.poll(both).toMatchObject([{ open: 0 }, { open: 0 }]);

    // The stage is heard at the back of the hall, even by a muted person, and the back is not heard on the stage.
    await api().teleport({ id: 'Bo', space: 'hall', x: 23, y: 13 });
    await api().teleport({ id: 'Ada', space: 'hall', x: 13, y: 3 });
    await ada.act('Bo', 'Mute');
    await bo.hearsSound();
    expect(await both()).toMatchObject([{ sending: true }, { sending: false }]);
    await api().teleport({ id: 'Bo', x: 13, y: 4.6 });
    await expect.poll(() => ada.texts('#people mark')).toEqual(['muted', 'in call']);
    await bo.hearsSound();
    expect(await bo.calls()).toMatchObject({ sending: false });

    await bo.page.reload();
    await bo.page.waitForSelector('canvas');
    expect(await api().findAvatar({ id: 'Bo' })).toMatchObject({ space: 'hall', x: 13, y: 4.6 });
    await bo.page.goto('about:blank');
    await expect.poll(() => ada.texts('#people li')).toEqual([]);
    expect([await ada.page.locator('img').count(), ada.problems, bo.problems]).toEqual([0, [], []]);
  });

  test('chat, long lists and a restart of the server, with no control covered', async () => {
    const conference = await startConference({ bots: 6 });
    const { page, text, texts, said, submit, act, problems } = await enter(
      `${conference.url}/#host=${HOST_KEY}`,
      'Hana',
      PHONE,
    );
    const place = async () => {
      const { space, x, y } = await conference.api().findAvatar({ id: 'Hana' });
      return { space, x, y };
    };
    const names = Array.from({ length: 16 }, (_, index) => `${'W'.repeat(17)} ${index + 10}`);
    const [mate] = await Promise.all(names.map((name) => conference.enter(name)));
    await expect.poll(() => texts('#people li')).toHaveLength(names.length);

    // A friend shows as online, even a second time.
    await mate.call('friend', { id: 'Hana', on: true });
    for (const [label, tags] of [
      ['Add friend', ['friend, online']],
      ['Unfriend', ['wants to be friends']],
      ['Add friend', ['friend, online']],
    ]) {
      await act(mate.id, label);
      await expect.poll(() => texts('#people mark')).toEqual(tags);
    }
    await expectNothingCovered(page, 'canvas');
    await page.tap('#tabs [value=attendance]');
    await expect.poll(() => texts('#attendance li')).toHaveLength(names.length + 1);

    await page.tap('#tabs [value=chat]');
    async function addLine(say = `Line ${Math.random()}`) {
      await mate.send({ say });
      await expect.poll(said).toContain(say);
    }
    await addLine('A long story. '.repeat(20));
    await expectChatToStayWithReader(page, '#scroller', addLine);
    await page.fill('#say input', 'once');
    await page.dblclick('#say button');
    await submit('#say input', 'twice');
    await expect.poll(() => mate.heard).toEqual([{ say: 'once' }, { say: 'twice' }]);
    await expectEscapeToLeave(page, '#say input');

    await page.tap('#places [value=floor-2]');
    await expect.poll(() => text('#lines')).toContain('Lounge');
    const arrival = await place();
    await page.tap('canvas', { position: { x: 100, y: 90 } });
    let last = arrival;
    async function hasStopped() {
      const previous = last;
      last = await place();
      return last.x !== arrival.x && last.x === previous.x;
    }
    await expect.poll(hasStopped, { interval: 400 }).toBe(true);

    await conference.stop();
    await expect.poll(() => text('#status')).toContain('No connection');
    await submit('#say input', 'still here');
    expect([await text('#problem'), await text('#status')]).toEqual([
      expect.stringContaining('Not sent'),
      expect.stringContaining('No connection'),
    ]);
    const restarted = conference.startAgain();
    await expectNothingCovered(page, 'canvas, #scroller, #problem');
    await restarted;
    await expect.poll(() => text('#status'), PATIENTLY).toBe('');
    await page.tap('#say button');
    await expect.poll(said).toContain('still here');
    expect(await place()).toEqual(last);
    expect(problems).toEqual([]);
  });
});
