import { randomBytes } from 'node:crypto';
import { lacksPrivateRedis, PrivateRedis } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { PATIENTLY, ProcessFleet } from '../../support/processes.ts';
import { Gathering } from './gathering.ts';
import { createNetwork, lacksNamespaces } from './namespaces.ts';

const PLAYERS = 30;

const sum = (counts) => counts.reduce((a, b) => a + b);

/** Each shard on a host of its own. The other roles and the players stay with the test. */
async function startFleet({ ownAddress, hosts }) {
  const secret = randomBytes(16).toString('hex');
  const redis = await PrivateRedis.create('--bind', ownAddress, '--requirepass', secret);
  const redisPort = new URL(redis.url).port;
  const variables = {
    KIWANO_REDIS: `redis://:${secret}@${ownAddress}:${redisPort}`,
    KIWANO_FLEET_SECRET: secret,
    KIWANO_SPLIT_AT: '10',
    KIWANO_K: '2',
    // A shard that is cut off must be told to let go, and not just outwait its avatars.
    KIWANO_RESUME_GRACE_MS: '600000',
  };
  const fleet = await ProcessFleet.create(variables, redis);
  await redis.start();
  for (const { address, launch } of hosts) await fleet.add('shard', { host: address, launch });
  for (const role of ['dispatcher', 'proxy', 'allocator']) await fleet.add(role);
  await fleet.ready();
  return { fleet, redisPort };
}

test.skipIf(lacksPrivateRedis() || lacksNamespaces())(
  'shards that nftables cuts apart heal to exact views and one host an avatar',
  { timeout: 240_000 },
  async () => {
    const network = createNetwork(3);
    const { fleet, redisPort } = await startFleet(network);
    const { hosts } = network;
    const shards = fleet.running('shard');
    const gathering = await new Gathering().join(fleet.url, PLAYERS);
    const expectHealed = async () => {
      await gathering.expectExactViews();
      await expect.poll(async () => sum(await fleet.hosted()), PATIENTLY).toBe(PLAYERS);
    };
    await expect.poll(async () => Math.min(...(await fleet.hosted())), PATIENTLY).toBeGreaterThan(0);
    await expectHealed();

    // No shard reaches another, and the teleports that they hand over at first are lost on the way.
    const fromShards = `ip saddr { ${hosts.map(({ address }) => address)} }`;
    for (const host of hosts) host.drop(fromShards);
    gathering.scatter();
    const outBorders = () => Promise.all(shards.map((shard) => shard.metric('kiwano_shard_out_border')));
    await expect.poll(outBorders, PATIENTLY).toEqual([0, 0, 0]);
    for (const host of hosts) host.heal();
    await expectHealed();

    // The fullest shard loses everything but its probes, and goes on believing that it hosts its avatars.
    const loads = await fleet.hosted();
    const lost = loads.indexOf(Math.max(...loads));
    hosts[lost].drop(fromShards, `tcp dport ${shards[lost].port}`, `tcp sport ${redisPort}`);
    gathering.scatter();
    await gathering.expectExactViews();
    await expect.poll(async () => sum(await fleet.hosted()), PATIENTLY).toBeGreaterThan(PLAYERS);
    hosts[lost].heal();
    await expectHealed();

    await fleet.ready();
    gathering.scatter();
    await expectHealed();
    expect(gathering.closeCodes).toEqual([]);
  },
);
