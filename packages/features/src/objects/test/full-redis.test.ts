import { execFileSync } from 'node:child_process';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { Client } from '../../../../../test/support/client.ts';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { apiOf } from '../../../../../test/support/server-api.ts';

test.skipIf(lacksPrivateRedis())('a full Redis refuses joins and puts, and serves resumes and deletes', async () => {
  const fleet = await ProcessFleet.start({ proxy: 2 });
  const redis = (...words) => execFileSync('redis-cli', ['-u', fleet.redis.url, ...words], { encoding: 'utf8' });
  const [first, second] = fleet.running('proxy').map(({ address }) => `ws://${address}`);
  const put = (client, id) => client.request({ type: 'object.put', id, x: 1, y: 1, version: 0 });
  const ada = await Client.join(first, 'json', { id: 'ada' });
  const { version } = await put(ada, 'door');

  redis('config', 'set', 'maxmemory', '1');
  const roles = ['shard', 'proxy', 'dispatcher', 'allocator'].flatMap((role) => fleet.running(role));
  const failing = () => Promise.all(roles.map((role) => role.metric('kiwano_redis_failing', 'cause="full"')));
  await expect.poll(failing, PATIENTLY).toEqual(roles.map(() => 1));
  // The shard's entry would expire if it could not be renewed.
  const entry = () => redis('hvals', 'kiwano:"default":members:"shard"');
  const before = entry();
  await expect.poll(entry, PATIENTLY).toSatisfy((now) => now.trim() !== '' && now !== before);
  expect((await apiOf({ url: fleet.url, apiKey: API_KEY }).get('fleet')).shards).toHaveLength(1);

  const join = { type: 'join', id: 'bo', x: 0, y: 0 };
  expect(await (await Client.open(first)).request(join)).toMatchObject({ code: 'overloaded' });
  expect(await put(ada, 'key')).toMatchObject({ code: 'unavailable' });
  const again = await ada.resumeAt(second, 'json');
  expect(again.welcome.resumed).toBe(true);
  expect(await again.request({ type: 'object.delete', id: 'door', version })).toMatchObject({ type: 'ack' });

  redis('config', 'set', 'maxmemory', '0');
  await expect.poll(() => put(again, 'key'), PATIENTLY).toMatchObject({ type: 'ack' });
});
