import { lacksPrivateRedis, PrivateCluster } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { follow, stories } from '../../../packages/features/src/events/test/support.ts';
import { Client } from '../../support/client.ts';
import { API_KEY, PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { apiOf } from '../../support/server-api.ts';

/** As docs/guides/security.md has it. */
const USER = 'user kiwano on >hunter2 ~kiwano:* +@read +@write +@scripting +@connection +time +info +cluster|slots';

const IDS = Array.from({ length: 12 }, (_, i) => `{a}${i}`);

/** While a node is away, a request may be refused. */
const eventually = (attempt) => expect.poll(attempt, PATIENTLY);

async function joined(open) {
  let client;
  await eventually(async () => (client = await open())).toBeDefined();
  return client;
}

async function start() {
  const cluster = await PrivateCluster.start({ replicas: true, config: [USER] });
  const variables = {
    KIWANO_REDIS: cluster.url.replace('//', '//kiwano:hunter2@'),
    KIWANO_REDIS_CLUSTER: 'true',
    KIWANO_REDIS_CLUSTER_NODES: cluster.access.cluster.others.join(','),
    KIWANO_WORLD: '{w}',
    KIWANO_EVENTS: 'true',
    KIWANO_RESUME_GRACE_MS: '60000',
  };
  const fleet = await ProcessFleet.create(variables, { url: cluster.url, start() {}, stop: () => cluster.stop() });
  await fleet.startRoles({ proxy: 2, arbiter: 1 });
  const urls = fleet.running('proxy').map(({ address }) => `ws://${address}`);
  return { cluster, fleet, urls, api: apiOf({ url: fleet.url, apiKey: API_KEY }) };
}

test.skipIf(lacksPrivateRedis())(
  'a fleet on Redis Cluster keeps its avatars, bans, spaces, objects and events through failovers and a resharding',
  { timeout: 240_000 },
  async () => {
    const { cluster, fleet, urls, api } = await start();
    const events = follow(api);
    const join = (fields) => joined(() => Client.join(urls[0], 'json', fields));
    let clients = await Promise.all(IDS.map((id, x) => join({ id, x })));
    await eventually(() => api.post('ban', { id: 'cheat', seconds: 600, reason: 'why' })).toMatchObject({
      status: 200,
    });
    await eventually(() => api.put('space', { name: '{cell}', maxAvatars: 1 })).toMatchObject({ status: 200 });
    await join({ id: 'inmate', space: '{cell}' });
    const objects = [];

    async function play(round) {
      const before = clients;
      clients = await Promise.all(before.map((client) => joined(() => client.resumeAt(urls[round % 2], 'json'))));
      expect(clients.map(({ welcome }) => welcome.resumed)).toEqual(IDS.map(() => true));
      await Promise.all(before.map(({ closed }) => closed));
      const guest = await join({ id: `guest${round}` });
      const refusal = async (fields) => (await Client.open(urls[1])).request({ type: 'join', x: 0, y: 0, ...fields });
      await eventually(() => refusal({ id: 'late', space: '{cell}' })).toMatchObject({ code: 'space_full' });
      await eventually(() => Client.turnedAway(urls[0], 'json', { id: 'cheat' })).toBe('4505 why');
      for (const id of IDS.slice(0, 6).map((id) => `${id}/${round}`)) {
        const put = () => guest.request({ type: 'object.put', id, key: id, version: 0, x: 1, y: 1 });
        await eventually(put).toMatchObject({ type: 'ack' });
        objects.push(id);
      }
      await guest.request({ type: 'leave' });
      await eventually(async () => stories(await events())[`guest${round}`]).toEqual(['join', 'left']);
    }

    await play(1);
    for (const kind of ['online', 'events', 'objects'])
      for (const keys of await cluster.keys(`kiwano:*:"{w}":${kind}*`)) expect(keys, kind).not.toEqual([]);

    // Every key changes its node, the one in --redis included.
    for (const index of cluster.primaries.keys()) await cluster.failOver(index);
    await play(2);

    const [moved] = await Promise.all([cluster.reshard(0, 1).then(() => cluster.reshard(1, 2)), play(3)]);
    expect(moved).toBeGreaterThan(10);
    await play(4);

    for (const id of objects) await eventually(() => api.get('object', { id })).toMatchObject({ status: 200 });
    for (const client of clients) client.send({ type: 'leave' });
    const visits = Object.fromEntries(IDS.map((id) => [id, ['join', 'left']]));
    await eventually(async () => stories(await events())).toMatchObject(visits);
    await fleet.ready();
  },
);
