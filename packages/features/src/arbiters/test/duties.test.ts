import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { describe, expect, test } from 'vitest';
import { CODECS, player, until } from '../../../../../test/support/client.ts';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { logOf, next, sdkWorld } from '../../../../../test/support/sdk-world.ts';
import { gatewayTo } from '../../gateway/test/support.ts';

/** Waits out the moment in which a new proxy has not yet found the service. */
const request = (who, ...rest) => until(() => who.requestArbiter(...rest));

describe.each(CODECS)('duties in %s', (codec) => {
  test('one is given, carries mail, outlasts a reconnect, moves on, and ends', async () => {
    const world = await sdkWorld(codec, { maxDutiesPerAvatar: 1 });
    const ada = await world.join('ada', { x: 0, y: 0, capacity: 9 });
    const gateway = await world.gateway();
    const bo = await gateway.join({ id: 'bo', x: 1, y: 0, capacity: 9 });
    const judges = await Promise.all(
      [3, 2, 1].map((capacity, y) => world.join(`judge ${y}`, { x: 5, y, capacity: 9 }, { capacity })),
    );
    await until(async () => expect(await world.metric('kiwano_arbiter_candidates')).toBe(5));
    expect(await world.metric('kiwano_proxy_duty_capacity')).toBe(24);
    const duty = await request(ada, ['bo']);
    expect(duty).toMatchObject({ arbiter: 'judge 0', parties: ['ada', 'bo'] });
    await expect(ada.requestArbiter([])).rejects.toMatchObject({ code: 'limit_reached' });
    await expect(duty.decline()).rejects.toMatchObject({ code: 'forbidden' });

    const [toJudge, toBo] = [judges[0], gateway].map((who) => logOf(who, 'dutyMessage'));
    await duty.send('secret', { to: 'judge 0' });
    await duty.send('open');
    await until(() =>
      expect([toJudge, toBo].map((log) => log.map(({ data }) => data))).toEqual([['secret', 'open'], ['open']]),
    );

    await ada.away(async () => {
      await judges[0].duties.get(duty.id).decline();
      await until(() => expect(bo.duties.get(duty.id).arbiter).toBe('judge 1'));
    });
    await until(() => expect([duty.arbiter, judges[0].duties.size]).toEqual(['judge 1', 0]));
    await judges[1].leave();
    await until(() => expect(duty.arbiter).toBe('judge 2'));
    const ended = next(ada, 'dutyEnd');
    await bo.leave();
    expect(await ended).toEqual({ duty, reason: 'party_left', by: 'bo' });
    await request(ada, [], { ttlMs: 200, policy: 'nearest' });
    expect(await next(ada, 'dutyEnd')).toMatchObject({ reason: 'expired' });
  });
});

test('on the sphere, a roaming server is unseen, takes duties, and is drawn to a refusal', async () => {
  const world = await sdkWorld('binary', { geometry: 'sphere', roamSpeed: 1e7 });
  const ada = await world.join('ada', { lat: 10, lng: 179 });
  const options = { lat: 0, lng: -170, capacity: 1, roaming: true };
  const server = await world.join('server', options, { grants: ['roaming'] });
  const trail = logOf(server, 'roam');
  const duty = await request(ada, []);
  await server.away();
  await expect(ada.requestArbiter([])).rejects.toMatchObject({ code: 'no_arbiter' });
  await until(() => expect(trail.at(-1)).toEqual({ lat: expect.closeTo(10, 1), lng: expect.closeTo(179, 1) }));
  expect([duty.arbiter, ada.neighbors.size, await world.metric('kiwano_shard_hosted')]).toEqual(['server', 0, 1]);
  const ended = next(ada, 'dutyEnd');
  await server.duties.get(duty.id).release();
  expect(await ended).toMatchObject({ reason: 'released', by: 'server' });
  await expect(world.join('crook', options)).rejects.toMatchObject({ code: 'unauthorized' });
  const closed = next(server, 'close');
  await world.join('server', options, { grants: ['roaming'] });
  expect(await closed).toMatchObject({ code: 4502 });
});

test('with --party-scope view, a player names only those whom it sees, and a gateway anyone', async () => {
  const world = await sdkWorld('json', { partyScope: 'view', range: 10 });
  const [ada] = await Promise.all(['ada', 'bo', 'judge'].map((id, x) => world.join(id, { x, y: 0, capacity: 4 })));
  const far = await (await world.gateway()).join({ id: 'far', x: 500, y: 0 });
  expect(await request(ada, ['bo'])).toMatchObject({ arbiter: 'judge' });
  await expect(ada.requestArbiter(['bo', 'far'])).rejects.toMatchObject({ code: 'not_neighbor' });
  expect(await request(far, ['ada'])).toMatchObject({ parties: ['far', 'ada'] });
});

test('the ids in a request count towards the byte rate, and the longest list still fits', async () => {
  const world = await sdkWorld('json', { sendBytesPerSecond: 1, maxDataBytes: 100, maxStateBytes: 100 });
  const ada = await world.join('ada', { x: 0, y: 0 });
  const others = Array.from({ length: 31 }, (_, i) => `${i}`.padEnd(60, '.'));
  await expect(ada.requestArbiter(others)).rejects.toMatchObject({ code: 'no_arbiter' });
  await expect(ada.requestArbiter(others)).rejects.toMatchObject({ code: 'rate_limited' });
});

test.skipIf(lacksPrivateRedis())('nobody exceeds a capacity when a replica is lost', { timeout: 150_000 }, async () => {
  const fleet = await ProcessFleet.start({ proxy: 2 }, { KIWANO_RESUME_GRACE_MS: '0' });
  const [near, far] = fleet.running('proxy').map(({ address }) => `ws://${address}`);
  const gateway = await gatewayTo(near, API_KEY, 'binary');
  const crowd = await Promise.all(
    Array.from({ length: 100 }, (_, i) => gateway.join({ id: `a${i}`, x: i, y: i % 3, capacity: 1 })),
  );
  await expect(crowd[0].requestArbiter([])).rejects.toThrow('no kiwano arbiter is running');
  const replicas = await Promise.all([fleet.add('arbiter'), fleet.add('arbiter')]);
  await fleet.ready();
  const smallestArea = async () =>
    Math.min(...(await Promise.all(replicas.map((one) => one.metric('kiwano_arbiter_candidates')))));
  await expect.poll(smallestArea, PATIENTLY).toBeGreaterThan(35);

  const strong = await player(far, { id: 'strong', x: 50, y: 1, capacity: 5, reconnectTimeoutMs: 0 });
  await expect.poll(async () => (await crowd[50].requestArbiter([], { ttlMs: 1 })).arbiter, PATIENTLY).toBe('strong');
  // Those duties take up capacity until a replica has ended them.
  const proxies = fleet.running('proxy');
  for (const proxy of proxies) await expect.poll(() => proxy.metric('kiwano_proxy_duties'), PATIENTLY).toBe(0);
  await expect.poll(() => crowd[50].duties.size, PATIENTLY).toBe(0);
  const wave = () => Promise.allSettled(crowd.map((one, i) => one.requestArbiter([`a${i ^ 1}`])));
  const first = wave();
  await next(gateway, 'duty');
  await replicas[0].stop('SIGKILL');
  const duties = [...(await first), ...(await wave())].flatMap(({ value }) => value ?? []);
  const loads = (id) => duties.filter(({ arbiter }) => arbiter === id).length;
  expect(duties.length).toBeGreaterThan(90);
  expect([Math.max(...crowd.map(({ id }) => loads(id))), loads('strong')]).toEqual([1, 5]);
  expect(duties.filter(({ arbiter, parties }) => parties.includes(arbiter))).toEqual([]);

  // Its proxy dies with it, so only its lease tells that it is gone.
  const held = duties.filter(({ arbiter }) => arbiter === 'strong').map(({ id }) => id);
  await expect.poll(() => [...strong.duties.keys()].sort(), PATIENTLY).toEqual(held.sort());
  await Promise.all(duties.filter(({ arbiter }) => arbiter !== 'strong').map((duty) => duty.release()));
  await proxies[1].stop('SIGKILL');
  const judges = () => duties.filter(({ id }) => held.includes(id)).map(({ arbiter }) => arbiter[0]);
  await expect.poll(judges, PATIENTLY).toEqual([...'aaaaa']);
});

test('the duel example is settled by a bystander', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/duel/duel.js']);
  expect(stdout).toMatch(/^Bystander \d judges\n(.*\n)*(Red|Blue) wins\n$/);
  const [hands, verdict] = stdout.trim().split('\n').slice(-2);
  const strongest = hands.includes('rock') ? (hands.includes('paper') ? 'paper' : 'rock') : 'scissors';
  expect(hands).toContain(verdict.replace('wins', `shows ${strongest}`));
});
