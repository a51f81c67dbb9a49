import { ProxyCore, RateLimiter } from '@kiwano/proxy-core';
import { MemoryRegistry, RegistryUnavailableError } from '@kiwano/registry/pure';
import { delay } from '@kiwano/runtime/pure';
import { expect, test } from 'vitest';
import { NO_UPLINK } from '../../../../../test/support/envelopes.ts';
import { NO_METER, SILENT_LOG, VirtualTime } from '../../../../../test/support/virtual-time.ts';
import { SETTINGS } from '../../parts.ts';
import { EVENTS } from '../index.ts';
import { MAX_QUEUED_CHANGES } from '../proxy/change-queues.ts';
import { MAX_EMITS_PER_SECOND } from '../proxy/proxy-events.ts';
import { MemoryEventStore } from '../store/memory-event-store.ts';
import { stories } from './support.ts';

/** Real proxies in virtual time, with no shards. Each has a link to the store that can be slow, cut or deaf. */
function world() {
  const time = new VirtualTime();
  const clock = time.clock();
  const settings = { ...SETTINGS.defaults('dev'), events: true };
  const registry = new MemoryRegistry({ ...settings, clock });
  const store = new MemoryEventStore(clock);

  function proxy(id, rules = {}) {
    const link = { delayMs: 0, cut: false, deaf: false };
    const write = async (batch) => {
      if (link.delayMs) await delay(clock, link.delayMs);
      const receipt = !link.cut && (await store.write(batch));
      if (link.cut || link.deaf) throw new RegistryUnavailableError('no answer');
      return receipt;
    };
    const metrics = {};
    let admission;
    const core = new ProxyCore({
      ...{ id, settings, clock, registry, log: SILENT_LOG, uplink: NO_UPLINK, route: async () => [], k: () => 3 },
      meter: { ...NO_METER, counter: (name, _help, read) => (metrics[name] = read) },
      features: [
        { name: 'events', create: (context) => EVENTS.proxy(context, { get: () => ({ write }) }) },
        {
          name: 'rules',
          create(context) {
            admission = context.admission;
            return rules;
          },
        },
      ],
    });
    core.sessions.overload = () => undefined;
    const admit = (fields, pass?) =>
      admission.admit({ type: 'join', x: 0, y: 0, ...fields }, pass, {
        outlet: { queuedBytes: 0, write() {}, close() {} },
        limiter: new RateLimiter(settings, clock),
      });
    return Object.assign(link, {
      core,
      players: core.players,
      admit,
      dropped: () => metrics.kiwano_proxy_events_dropped_total(),
      async join(fields, pass?) {
        let decision;
        void admit(fields, pass).then((result) => (decision = result));
        while (!decision) await time.run(1);
        return decision;
      },
    });
  }

  /** All events, after so much more time. */
  async function after(forMs) {
    await time.run(forMs);
    const events = [];
    for (let page = await store.read(undefined, 1000); page.events.length; page = await store.read(page.next, 1000))
      for (const text of page.events) events.push(JSON.parse(text));
    return events;
  }
  return { time, proxy, after, graceMs: settings.resumeGraceMs };
}

test('what the rules emit for a join follows that join, or vanishes with it', async () => {
  const { proxy, after } = world();
  const p = proxy('p', {
    async prepare(entry) {
      p.players.emit(entry, 'greeted', { n: 1 });
      return entry.join.id === 'refused' ? { refusal: { code: 'refused' } } : undefined;
    },
    claimed: async (entry) => p.players.emit(entry, 'claimed', null),
  });
  await p.join({ id: 'refused' });
  const { player } = await p.join({ id: 'a', x: 4 });
  p.players.emit(player, 'scored', 7);
  p.players.disconnect(player, true);
  p.players.emit(player, 'late', null);
  const events = await after(100);
  expect(stories(events)).toEqual({ a: ['join', 'greeted', 'claimed', 'scored', 'left'] });
  expect(events[1]).toMatchObject({ type: 'custom', data: { n: 1 }, x: 4 });
  expect(p.dropped()).toMatchObject({ visit_ended: 1 });
});

test('an avatar has a rate of custom events', async () => {
  const { proxy, after } = world();
  const p = proxy('p');
  const { player } = await p.join({ id: 'a' });
  for (const second of [1, 2]) {
    for (let i = 0; i < MAX_EMITS_PER_SECOND + 5; i++) p.players.emit(player, 'n', i);
    expect(await after(1000)).toHaveLength(1 + second * MAX_EMITS_PER_SECOND);
  }
  expect(p.dropped()).toMatchObject({ rate_limited: 10 });
});

test('a join waits for the leave that is on its way from another proxy', async () => {
  const { proxy, after } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  const { player } = await p.join({ id: 'a' });
  p.delayMs = 80;
  p.players.emit(player, 'last', null);
  p.players.remove(player, 'kicked', '');
  await q.join({ id: 'a' });
  expect(stories(await after(100))).toEqual({ a: ['join', 'last', 'kicked', 'join'] });
});

test('a resume just before the end of the grace period keeps the visit, even if it is written later', async () => {
  const { time, proxy, after, graceMs } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  const { player, resume } = await p.join({ id: 'a' });
  await time.run(1500);
  p.players.disconnect(player, false);
  await time.run(graceMs - 100);
  q.delayMs = 900;
  const resumed = await q.join({ id: 'a', resume });
  expect(resumed.resumed).toBe(true);
  expect(stories(await after(3 * graceMs))).toEqual({ a: ['join'] });
  q.players.disconnect(resumed.player, true);
  expect(stories(await after(3000))).toEqual({ a: ['join', 'left'] });
});

test('a visit ends even if the proxy that has resumed it never says so', async () => {
  const { proxy, after, graceMs } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  const { resume } = await p.join({ id: 'a' });
  q.cut = true;
  await q.join({ id: 'a', resume });
  expect(stories(await after(2 * graceMs))).toEqual({ a: ['join', 'lost'] });
});

test('of two logins at once, the newer has the open visit', async () => {
  const { proxy, after, graceMs } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  p.delayMs = 1500;
  const older = p.admit({}, { id: 'a' });
  await after(10);
  await q.join({}, { id: 'a' });
  expect(stories(await after(3 * graceMs))).toEqual({ a: ['join'] });
  expect(await older).toMatchObject({ close: 4502 });
});

test('a login that replaces one on its own proxy, and is slow to enter, is resumed as itself', async () => {
  const { proxy, after } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  const { player } = await p.join({}, { id: 'a' });
  p.core.sessions.move(player.session, { x: 9, y: 0 });
  p.delayMs = 1200;
  const { resume } = await p.join({}, { id: 'a' });
  q.players.disconnect((await q.join({ resume }, { id: 'a' })).player, true);
  const events = await after(5000);
  expect(stories(events)).toEqual({ a: ['join', 'replaced', 'join', 'left'] });
  expect(events[1]).toMatchObject({ x: 9 });
});

test.each(['cut', 'deaf'])('an outage of all links (%s) loses nothing, and ends no visit', async (fault) => {
  const { proxy, after, graceMs } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  await q.join({ id: 'staying' });
  await after(2 * graceMs);
  p[fault] = q[fault] = true;
  const { player } = await p.join({ id: 'a' });
  p.players.emit(player, 'n', null);
  p.players.disconnect(player, true);
  await after(5 * graceMs);
  p[fault] = false;
  await after(graceMs / 2);
  q[fault] = false;
  expect(stories(await after(3 * graceMs))).toEqual({ a: ['join', 'n', 'left'], staying: ['join'] });
});

test('a proxy that alone is cut off has its visits swept at their saved places, and begins new ones', async () => {
  const { proxy, after, graceMs } = world();
  const [p, q] = [proxy('p'), proxy('q')];
  const { player, resume } = await p.join({ id: 'a' });
  const leaver = await p.join({ id: 'b' });
  p.core.sessions.move(player.session, { x: 9, y: 0 });
  await after(2200);
  p.cut = true;
  p.players.disconnect(leaver.player, true);
  expect((await after(2 * graceMs)).findLast(({ id }) => id === 'a')).toMatchObject({ reason: 'lost', x: 9 });
  p.cut = false;
  await after(1000);
  q.players.disconnect((await q.join({ id: 'a', resume })).player, true);
  expect(stories(await after(3 * graceMs))).toEqual({ a: ['join', 'lost', 'join', 'left'], b: ['join', 'lost'] });
});

test('a full queue drops custom events, and keeps joins and leaves in pairs', async () => {
  const { proxy, after } = world();
  const p = proxy('p');
  const ids = Array.from({ length: MAX_QUEUED_CHANGES / MAX_EMITS_PER_SECOND + 1 }, (_, i) => `c${i}`);
  const crowd = ids.map((id) => p.admit({ id }));
  await after(1000);
  p.cut = true;
  for (const { player } of await Promise.all(crowd)) {
    for (let i = 0; i < MAX_EMITS_PER_SECOND; i++) p.players.emit(player, 'n', null);
    if (player.id === ids.at(-1)) p.players.disconnect(player, true);
  }
  await p.join({ id: 'staying' });
  p.players.disconnect((await p.join({ id: 'passing' })).player, true);
  expect(p.dropped()).toMatchObject({ queue_full: MAX_EMITS_PER_SECOND + 1 });
  p.cut = false;
  const told = stories(await after(5000));
  expect([told.staying, told.passing, told[ids.at(-1)]]).toEqual([['join'], undefined, ['join', 'left']]);
  expect(told.c0).toHaveLength(1 + MAX_EMITS_PER_SECOND);
});
