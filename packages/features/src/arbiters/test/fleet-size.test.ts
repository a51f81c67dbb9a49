import { ServerDecoder } from '@kiwano/protocol';
import { RateLimiter } from '@kiwano/proxy-core';
import { MemoryRegistry, RegistryUnavailableError } from '@kiwano/registry/pure';
import { expect, test, vi } from 'vitest';
import { NO_METER, SILENT_LOG, VirtualTime } from '../../../../../test/support/virtual-time.ts';
import { SETTINGS } from '../../parts.ts';
import { ArbiterClient } from '../proxy/arbiter-client.ts';
import { Replica } from '../replica/replica.ts';
import { MemoryDutyLedger } from '../store/memory-duty-ledger.ts';

const NO_FILTERS = { blocked: [], hidden: false, visibleTo: [], groups: [], roaming: false };

const NOBODY_MOVES = { players: { find() {} }, sessions: { standbys: { hand() {} } } };

/** The real arbiter parts of many proxies and two replicas, in virtual time. Everybody is in the space `arena`. */
async function fleetOf(proxyCount) {
  const time = new VirtualTime();
  const clock = time.clock();
  const settings = SETTINGS.defaults('dev');
  const registry = new MemoryRegistry({ ...settings, clock });
  const parts = { settings, clock, registry, meter: NO_METER, log: SILENT_LOG };
  const ledger = new MemoryDutyLedger(clock);
  const [proxies, replicas] = [new Map(), new Map()];
  const counts = { status: 0, news: 0, mail: 0, lookups: 0 };
  for (const id of ['east', 'west']) {
    const send = (proxy, message) => {
      if (!replicas.has(id)) return;
      counts.status += Number(!!message.status);
      for (const kind of ['news', 'mail', 'lookups']) counts[kind] += message[kind].length;
      time.after(1, () => replicas.has(id) && proxies.get(proxy).events.packet(id, message));
    };
    replicas.set(id, new Replica({ ...parts, ledger, random: () => 0, send }));
  }
  for (let index = 0; index < proxyCount; index++) {
    const proxy = { people: new Map() };
    const id = `proxy${index}`;
    const send = (to, message) => time.after(1, () => replicas.get(to)?.packet(id, message));
    const links = (_method, events) => Object.assign(proxy, { events }) && { dial() {}, send };
    proxy.client = new ArbiterClient({ ...parts, ...NOBODY_MOVES, network: { links } }, (who) => proxy.people.get(who));
    proxies.set(id, proxy);
    for (const [name, replica] of replicas) {
      replica.up(id);
      proxy.events.up(name);
    }
  }

  const join = async (id, index, { capacity = 0, blocked = [], earlier = undefined, claimed = true } = {}) => {
    const { client, people } = proxies.get(`proxy${index}`);
    if (claimed) await registry.claim({ id, proxy: `proxy${index}`, nonce: `${id} ${index}`, mayTake: 'any' });
    const told = [];
    const person = {
      ...{ id, at: { x: index, y: 0 }, space: 'arena', capacity, roaming: false, generation: () => 1 },
      profile: () => ({ ...NO_FILTERS, id, space: 'arena', blocked }),
      tell: (record) => told.push(...new ServerDecoder().decode(record)),
    };
    people.set(id, person);
    client.arrive(person, earlier);
    const asker = {
      limiter: new RateLimiter(settings, clock),
      acknowledge: (_ref, fields) => told.push({ type: 'ack', ...fields }),
      refuse: (refusal) => told.push({ type: 'error', ...refusal }),
    };
    return {
      told,
      all: (type) => told.filter((message) => message.type === type),
      act: (message) => expect(client.act(message, person, asker)).toBeUndefined(),
    };
  };
  const lose = (id) => {
    void replicas.get(id).stop();
    replicas.delete(id);
    for (const { events } of proxies.values()) events.down(id);
  };
  const [ada, bo, judge] = [await join('ada', 0), await join('bo', 1), await join('judge', 2, { capacity: 2 })];
  await time.run(2000);
  const request = async (parties) => {
    ada.act({ type: 'arbiter.request', with: parties });
    await time.run(1500);
    return ada.told.at(-1);
  };
  return { time, registry, counts, join, lose, request, ada, bo, judge };
}

test('a duty costs as many messages among 128 proxies as among 32', async () => {
  const counted = [];
  for (const size of [32, 128]) {
    const { time, counts, request, ada, bo, judge } = await fleetOf(size);
    const { duty } = await request(['bo']);
    expect(ada.told.map(({ type }) => type)).toEqual(['arbiter.duty', 'ack']);
    ada.act({ type: 'arbiter.send', duty, data: 1 });
    ada.act({ type: 'arbiter.release', duty });
    await time.run(500);
    for (const { told } of [bo, judge])
      expect(told.map(({ type }) => type)).toEqual(expect.arrayContaining(['arbiter.message', 'arbiter.end']));
    expect(counts).toMatchObject({ news: 6, mail: 2, lookups: 3 });
    counted.push(counts.status);
  }
  expect(counted[1]).toBeLessThan(1.1 * counted[0]);
});

test.each(['east', 'west'])('mail and news follow a resume, and outlast the loss of the replica %s', async (lost) => {
  const { time, join, lose, request, ada } = await fleetOf(8);
  const { duty } = await request(['bo']);
  const bo = await join('bo', 5, { earlier: 'resumed' });
  for (const data of [1, 2]) {
    await time.run(10);
    ada.act({ type: 'arbiter.send', duty, data });
    await time.run(10);
    if (data === 1) lose(lost);
  }
  ada.act({ type: 'arbiter.release', duty });
  await time.run(10);
  expect(bo.all('arbiter.message').map(({ data }) => data)).toEqual([1, 2]);
  expect(bo.all('arbiter.end')).toMatchObject([{ reason: 'released' }]);
});

test.each([
  ['fails', () => Promise.reject(new RegistryUnavailableError('away'))],
  ['hangs', () => new Promise(() => {})],
])('members are still reached while the registry %s', async (_how, holderOf) => {
  const { time, registry, request, ada, bo } = await fleetOf(8);
  vi.spyOn(registry, 'holderOf').mockImplementation(holderOf);
  const { duty } = await request(['bo']);
  await time.run(3000);
  for (const data of [1, 2]) ada.act({ type: 'arbiter.send', duty, data });
  await time.run(500);
  expect(bo.all('arbiter.message').map(({ data }) => data)).toEqual([1, 2]);
});

test('the filter of a party whose claim the registry lacks still holds', async () => {
  const { join, request } = await fleetOf(8);
  await join('cy', 6, { blocked: ['ada'], claimed: false });
  expect(await request(['cy'])).toMatchObject({ type: 'error', code: 'not_neighbor' });
});
