import { describe, expect, test } from 'vitest';
import { cableTo } from '../../support/cable.ts';
import { band, Client, CODECS, devFleet, exact, player, until } from '../../support/client.ts';

const LOOKS = { z: 2, heading: 0.5, state: { hat: 'red' } };

describe.each(CODECS)('in %s', (codec) => {
  test('a resume works on either proxy, again and again, and keeps what it leaves out', async () => {
    const { proxies } = await devFleet();
    const watcher = await Client.join(proxies[0], codec, { x: 5 });
    const first = await Client.join(proxies[0], codec, { id: 'ada', ...LOOKS });
    first.socket.terminate();
    let last = first;
    for (const [step, proxy] of [1, 1, 0].entries()) {
      // Always the first welcome's resume, as if each later welcome had been lost.
      const next = await first.resumeAt(proxies[proxy], codec, { y: step + 1 });
      expect(next.welcome.resumed).toBe(true);
      expect([...next.view.keys()]).toEqual([watcher.id]);
      expect(await last.closed).toBe(last === first ? 1006 : 4502);
      await watcher.sees('ada', { y: step + 1, ...LOOKS });
      last = next;
    }
    await first.resumeAt(proxies[1], codec, { z: 3, state: null });
    await watcher.sees('ada', { z: 3, heading: 0.5, state: null });
    expect(watcher.departed).toEqual([]);
  });

  test('a resume dies with a leave, a normal close, or the grace period', async () => {
    const { proxies } = await devFleet({ resumeGraceMs: 300 });
    const watcher = await Client.join(proxies[0], codec, { x: 5 });
    let ada = await Client.join(proxies[0], codec, { id: 'ada' });
    expect(await Client.turnedAway(proxies[1], codec, { id: 'ada' })).toMatch(/^4504/);
    expect(await Client.turnedAway(proxies[0], codec, { id: 'ada', resume: 'guess' })).toMatch(/^4504/);
    for (const end of [() => ada.send({ type: 'leave' }), () => ada.socket.close(1001), () => ada.socket.close(4000)]) {
      await watcher.sees('ada');
      end();
      await until(() => expect(watcher.view.size).toBe(0));
      const { resume } = ada.welcome;
      ada = await ada.resumeAt(proxies[1], codec);
      expect(ada.welcome.resumed).toBe(false);
      expect(await Client.turnedAway(proxies[0], codec, { id: 'ada', resume })).toMatch(/^4504/);
    }
  });

  test('the SDK notices a silent link, and returns as one avatar with what it did meanwhile', async () => {
    const { proxies } = await devFleet({ pingIntervalMs: 3000, resumeGraceMs: 60_000 });
    const link = await cableTo(proxies[0]);
    const watcher = await Client.join(proxies[1], codec, { x: 5 });
    const me = await player(link.url, { id: 'ada', x: 0, y: 0, codec, ...LOOKS });
    await until(() => expect(me.neighbors.size).toBe(1));
    const seen = [];
    for (const name of ['enter', 'leave', 'move', 'state']) me.on(name, () => seen.push(name));
    link.silence();
    me.move({ x: 1, y: 1 });
    me.setState('back');
    await new Promise((resolve) => me.on('drop', resolve));
    await me.send('sent while away');
    await watcher.sees('ada', { ...LOOKS, x: 1, state: 'back' });
    await until(() => expect(watcher.all('message')).toMatchObject([{ data: 'sent while away' }]));
    expect(me.events).toEqual(['drop 1006', 'resumed']);
    expect([seen, watcher.departed]).toEqual([[], []]);
  });
});

test('a whole crowd changes proxies across shard borders, and nobody is seen to go', async () => {
  const { proxies, series } = await devFleet({ shards: 3, splitAt: 25, lingerMs: 1000 });
  const crowd = await band(proxies, 60, (id) => ({ state: id }));
  await until(async () => expect(await series('kiwano_shard_hosted')).not.toContain(0));
  await exact(crowd);
  const [moving, staying] = [0, 1].map((side) => crowd.filter((_, index) => index % 2 === side));
  for (const { departed } of staying) departed.length = 0;
  const back = await Promise.all(moving.map((client) => client.resumeAt(proxies[1], 'binary', { state: client.id })));
  expect(new Set(await Promise.all(moving.map(({ closed }) => closed)))).toEqual(new Set([4502]));
  await exact([...staying, ...back]);
  const ids = new Set(moving.map(({ id }) => id));
  expect(staying.flatMap(({ departed }) => departed).filter((id) => ids.has(id))).toEqual([]);
});

test('a resume that leaves at once takes the old avatar with it', async () => {
  const { proxies } = await devFleet({ resumeGraceMs: 60_000 });
  const watcher = await Client.join(proxies[0], 'json', { x: 5 });
  const ada = await Client.join(proxies[0], 'json', { id: 'ada' });
  await watcher.sees('ada');
  const next = await Client.open(proxies[1]);
  next.send({ type: 'join', id: 'ada', x: 0, y: 0, resume: ada.welcome.resume });
  next.send({ type: 'leave' });
  expect(await ada.closed).toBe(4502);
  await until(() => expect(watcher.view.size).toBe(0));
});

test('a full world still takes a resume', async () => {
  const { proxies } = await devFleet({ maxHosted: 1 });
  const ada = await Client.join(proxies[0], 'json', { id: 'ada' });
  const other = await Client.open(proxies[0]);
  const refusal = await other.request({ type: 'join', id: 'bo', x: 1, y: 1, resume: 'guess' });
  expect(refusal.code).toBe('overloaded');
  expect((await ada.resumeAt(proxies[1], 'json')).welcome.resumed).toBe(true);
});

test('clients that are cut at once return spread out, and probes keep passing', async () => {
  const { url, proxies } = await devFleet({ resumeGraceMs: 60_000 });
  const link = await cableTo(proxies[0]);
  const crowd = await Promise.all(Array.from({ length: 40 }, (_, i) => player(link.url, { x: i, y: (i * i) % 7 })));
  const probes = new Set();
  let spreadMs = 0;
  // A stall of this process lets all the timers fire at once, and then the cut has shown nothing.
  for (let cuts = 0; cuts < 3 && spreadMs <= 300; cuts++) {
    for (const log of [link.arrivals, ...crowd.map(({ events }) => events)]) log.length = 0;
    link.cut();
    await until(async () => {
      probes.add((await fetch(`${url}/readyz`)).status);
      for (const { events } of crowd) expect(events).toEqual(['drop 1006', 'resumed']);
    });
    spreadMs = link.arrivals.at(-1) - link.arrivals[0];
  }
  expect(probes).toEqual(new Set([200]));
  expect(spreadMs).toBeGreaterThan(300);
});
