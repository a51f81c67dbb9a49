import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { freePort } from '@kiwano/runtime/testing';
import { describe, expect, test } from 'vitest';
import { cable } from '../../support/cable.ts';
import { band, Client, CODECS, exact, player, until } from '../../support/client.ts';
import { ProcessFleet } from '../../support/processes.ts';

const urlsOf = (fleet) => fleet.running('proxy').map(({ address }) => `ws://${address}`);

async function start(graceMs, counts = {}, more = {}) {
  const variables = { KIWANO_RESUME_GRACE_MS: String(graceMs), KIWANO_LINGER_MS: '0', ...more };
  const fleet = await ProcessFleet.start({ proxy: 2, dispatcher: 0, allocator: 0, ...counts }, variables);
  return { fleet, proxies: urlsOf(fleet) };
}

describe.skipIf(lacksPrivateRedis())('with real processes', { timeout: 120_000 }, () => {
  test("a killed proxy's avatars resume unnoticed, and keep their state through a shard's crash", async () => {
    const { fleet, proxies } = await start(60_000);
    const crowd = await band(proxies, 16, (id) => ({ z: 1, state: id }));
    await exact(crowd);
    const [cut, kept] = [0, 1].map((side) => crowd.filter((_, index) => index % 2 === side));
    for (const { departed } of kept) departed.length = 0;
    await fleet.running('proxy')[0].stop('SIGKILL');
    const back = await Promise.all(cut.map((client, index) => client.resumeAt(proxies[1], CODECS[index % 2])));
    expect(back.map(({ welcome }) => welcome.resumed)).not.toContain(false);
    await exact([...kept, ...back]);
    expect(kept.flatMap(({ departed }) => departed)).toEqual([]);

    await fleet.running('shard')[0].stop('SIGKILL');
    await fleet.add('shard');
    await until(() => expect(back.map(({ resets }) => resets)).not.toContain(1));
    await exact([...kept, ...back]);
    for (const { view } of kept)
      for (const entry of view.values()) expect(entry).toMatchObject({ z: 1, state: entry.id });
  });

  test('a draining proxy closes clients that cannot move one by one, and those who come late can still resume', async () => {
    const { fleet, proxies } = await start(60_000);
    const [old] = fleet.running('proxy');
    const watcher = await Client.join(proxies[1], 'json', { x: 0.5, y: 0.5 });
    const late = await Client.join(proxies[0], 'json', { id: 'late', x: 1, y: 1.5 });
    const crowd = await band([proxies[0]], 30);
    await exact([watcher, late, ...crowd]);
    watcher.departed.length = 0;

    const signalledAt = performance.now();
    const exited = old.stop('SIGTERM');
    const closeTimes = [];
    const returning = crowd.map(async (client, index) => {
      expect(await client.closed).toBe(4001);
      closeTimes.push(performance.now());
      return client.resumeAt(proxies[1], CODECS[index % 2]);
    });
    expect(await late.closed).toBe(4001);
    await expect(Client.open(proxies[0])).rejects.toThrow(/503|ECONN|hang up/);
    expect(await exited).toBe(0);
    const back = [...(await Promise.all(returning)), await late.resumeAt(proxies[1], 'binary')];
    // 700 ms of notice, and 20 ms a client. It counts from the signal, since a stall bunches the closes up.
    expect(closeTimes.at(-1) - signalledAt).toBeGreaterThan(700 + 19 * crowd.length);
    expect(back.filter(({ welcome }) => !welcome.resumed)).toEqual([]);
    expect([late, ...crowd].flatMap((client) => client.all('relocate'))).toEqual([]);
    await exact([watcher, ...back]);
    expect(watcher.departed).toEqual([]);
  });

  test('a draining proxy closes a client that does not move in time, and one that finds no other proxy', async () => {
    const { fleet, proxies } = await start(60_000, { proxy: 1 }, { KIWANO_DRAIN_TIMEOUT_MS: '8000' });
    const silent = await Client.join(proxies[0], 'binary', { relocatable: true });
    const me = await player(proxies[0], { x: 1, y: 1 });
    expect(await fleet.running('proxy')[0].stop('SIGTERM')).toBe(0);
    expect([await silent.closed, me.events]).toEqual([4001, ['drop 4001']]);
  });

  test("a frozen proxy's avatars go after the grace period, and one that came back is not replaced by its past", async () => {
    const { fleet, proxies } = await start(500);
    const [frozen, watcher, returning] = await band(proxies, 3);
    await exact([frozen, watcher, returning]);
    const { child } = fleet.running('proxy')[0];
    child.kill('SIGSTOP');
    await until(() => expect(watcher.view.size).toBe(0));
    const back = await returning.resumeAt(proxies[1], 'json', { x: 50 });
    expect(back.welcome.resumed).toBe(false);
    child.kill('SIGCONT');
    expect(await returning.closed).toBe(4502);
    await exact([frozen, watcher, back]);
  });

  test('resumes outlive a Redis that is down, and then comes back empty', async () => {
    const { fleet, proxies } = await start(60_000);
    const [ada, watcher] = await band(proxies, 2);
    await watcher.sees(ada.id);
    await fleet.redis.stop();
    for (const proxy of fleet.running('proxy')) await expect.poll(() => proxy.readiness()).toBe(503);
    const elsewhere = await Client.open(proxies[1]);
    const join = { type: 'join', id: ada.id, resume: ada.welcome.resume, ...ada.position };
    expect(await elsewhere.request(join)).toMatchObject({ code: 'overloaded', retryAfterMs: 1000 });
    const here = await ada.resumeAt(proxies[0], 'binary');
    expect(here.welcome.resumed).toBe(true);

    await fleet.redis.start();
    await fleet.ready();
    expect(await Client.turnedAway(proxies[1], 'json', { id: ada.id })).toMatch(/^4504/);
    const there = await ada.resumeAt(proxies[1], 'json');
    expect([there.welcome.resumed, await here.closed]).toEqual([true, 4502]);

    // Now nobody is left who could tell the registry of the resume.
    const witness = await Client.join(proxies[0], 'json', { x: 9 });
    await fleet.redis.stop();
    await fleet.running('proxy')[1].stop('SIGKILL');
    await expect.poll(() => fleet.running('proxy')[0].readiness()).toBe(503);
    await fleet.redis.start();
    await fleet.ready();
    expect((await ada.resumeAt(proxies[0], 'json', { y: 4 })).welcome.resumed).toBe(false);
    await witness.sees(ada.id, { y: 4 });
    expect([witness.departed, watcher.departed]).toEqual([[], []]);
  });

  test("an avatar that leaves while its proxy's stream is cut is gone when the stream returns", async () => {
    const fleet = await ProcessFleet.create({ KIWANO_RESUME_GRACE_MS: '600000' });
    await fleet.redis.start();
    const port = await freePort();
    const link = await cable(port);
    await fleet.add('shard', { port, args: ['--advertise', link.address] });
    const proxy = await fleet.add('proxy');
    await fleet.ready();
    const [leaver, ...others] = await band(urlsOf(fleet), 4);
    await exact([leaver, ...others]);
    link.refusing = true;
    link.cut();
    await expect.poll(() => proxy.readiness()).toBe(503);
    expect((await leaver.request({ type: 'leave' })).type).toBe('ack');
    link.refusing = false;
    await exact(others);
    await expect.poll(() => fleet.hosted()).toEqual([3]);
  });
});
