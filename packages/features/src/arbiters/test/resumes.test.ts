import { ServerDecoder } from '@kiwano/protocol';
import { RateLimiter } from '@kiwano/proxy-core';
import { MemoryRegistry } from '@kiwano/registry/pure';
import { FleetSecurity, grpcNetwork } from '@kiwano/rpc';
import { createRoleContext } from '@kiwano/runtime';
import { ScopedClock } from '@kiwano/runtime/pure';
import { expect, onTestFinished, test } from 'vitest';
import { Client, devFleet, player, until } from '../../../../../test/support/client.ts';
import { logOf } from '../../../../../test/support/sdk-world.ts';
import { SYSTEM_CLOCK } from '../../../../runtime/src/process/system-clock.ts';
import { SETTINGS } from '../../parts.ts';
import { ArbiterClient } from '../proxy/arbiter-client.ts';
import { startArbiter } from '../role.ts';
import { MemoryDutyLedger } from '../store/memory-duty-ledger.ts';

/** No lease runs out sooner, and claims are refreshed less often. */
const BEFORE_ANY_LEASE = { timeout: 4500 };

test('one who resumes before its proxy has found a replica is told to wait, and then told its duties', async () => {
  const settings = { ...SETTINGS.defaults('dev'), host: '127.0.0.1', port: 0, logLevel: 'silent' };
  const clock = new ScopedClock(SYSTEM_CLOCK);
  const shared = { clock, registry: new MemoryRegistry({ ...settings, clock }) };
  const contextFor = (role) => ({ ...createRoleContext(settings, { role }), ...shared });
  const context = contextFor('proxy');
  const client = new ArbiterClient(
    { ...context, network: grpcNetwork('proxy', new FleetSecurity(context)) },
    () => undefined,
  );
  onTestFinished(() => client.replicas.stop().then(() => clock.stop()));
  const told = [];
  const tell = (record) => told.push(...new ServerDecoder().decode(record));
  const ada = { id: 'ada', at: { x: 0, y: 0 }, capacity: 0, roaming: false, generation: () => 1, tell };
  const release = () =>
    client.act({ type: 'arbiter.release', duty: 'duel' }, ada, { limiter: new RateLimiter(settings, clock) });

  client.arrive(ada, 'resumed');
  expect(release()).toMatchObject({ code: 'unavailable', retryAfterMs: expect.any(Number) });
  const replica = await startArbiter(contextFor('arbiter'), new MemoryDutyLedger(clock));
  onTestFinished(() => replica.stop({ drain: false }));
  await until(() => expect(told).toEqual([{ type: 'arbiter.duties', duties: [] }]));
  expect(release()).toMatchObject({ code: 'forbidden' });
});

/** A roaming server that judges a duty of Ada's. */
async function judged(settings = {}) {
  const fleet = await devFleet({ anonymous: true, ...settings });
  const standing = { token: fleet.apiKey, roaming: true, capacity: 2 };
  const server = await Client.join(fleet.proxies[0], 'json', { id: 'server', ...standing });
  const ada = await player(fleet.proxies[1], { id: 'ada', x: 0, y: 0 });
  const duty = await until(() => ada.requestArbiter([]));
  const resume = (proxy, fields = {}) => server.resumeAt(fleet.proxies[proxy], 'json', { ...standing, ...fields });
  return { server, ada, duty, resume, ends: logOf(ada, 'dutyEnd') };
}

test('a resume with less capacity gives up the surplus, and no more', async () => {
  const { ada, resume, ends } = await judged();
  await ada.requestArbiter([]);
  const weaker = await resume(1, { capacity: 1 });
  await until(() => expect(ends).toMatchObject([{ reason: 'no_arbiter' }]));
  const [kept] = ada.duties.keys();
  expect(await weaker.request({ type: 'arbiter.send', duty: kept, data: 1 })).toMatchObject({ type: 'ack' });
});

test('the socket of a roaming server that has left is closed', async () => {
  const { server } = await judged({ joinTimeoutMs: 2000 });
  expect(await server.request({ type: 'leave' })).toMatchObject({ type: 'ack' });
  expect(await server.closed).toBe(4002);
});

test('a roaming server that has crashed loses its duties when the grace period ends', async () => {
  const { server, ends } = await judged({ resumeGraceMs: 100 });
  server.socket.terminate();
  await expect.poll(() => ends, BEFORE_ANY_LEASE).toMatchObject([{ reason: 'no_arbiter' }]);
});

test('a roaming server that is replaced on another proxy is closed soon, and takes no duties with it', async () => {
  const { server, duty, resume, ends } = await judged();
  // By its third step, the proxy's check of a new claim is over.
  server.send({ type: 'move', x: 9000, y: 0 });
  await until(() => expect(server.all('arbiter.roam').length).toBeGreaterThan(2));
  const second = await resume(1);
  await expect.poll(() => server.reason, BEFORE_ANY_LEASE).toMatch('a newer connection');

  const third = await resume(0);
  second.send({ type: 'leave' });
  await expect.poll(() => second.reason).toMatch('a newer connection');
  await until(() => expect(third.all('arbiter.duties')).toMatchObject([{ duties: [{ duty: duty.id }] }]));
  await duty.send('still there?');
  await until(() => expect(third.all('arbiter.message')).toHaveLength(1));
  expect(ends).toEqual([]);
});
