import { readFrame } from '@kiwano/console/feed';
import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { apiOf, rawJoin } from '../../../../../test/support/server-api.ts';

test.skipIf(lacksPrivateRedis())('the built allocator, in a fleet with a secret, whose proxy dies', async () => {
  const variables = { KIWANO_FLEET_SECRET: 's'.repeat(40), KIWANO_RESUME_GRACE_MS: '600000', KIWANO_SPLIT_AT: '1' };
  const fleet = await ProcessFleet.start({ shard: 2, proxy: 2 }, variables);
  const api = apiOf({ url: fleet.url, apiKey: API_KEY });
  const [doomed, lasting] = fleet.running('proxy');
  const ada = await rawJoin(`ws://${doomed.address}`, { id: 'ada', x: 0, y: 0 });
  const bo = await rawJoin(`ws://${lasting.address}`, { id: 'bo', x: 5, y: 0 });
  await expect.poll(() => api.get('explain', { viewer: 'bo', target: 'ada' }), PATIENTLY).toMatchObject({ hops: 1 });

  const headers = { authorization: `Bearer ${API_KEY}` };
  expect(await (await fetch(fleet.url)).text()).toContain('<canvas');
  const frame = async () =>
    readFrame(new Uint8Array(await (await fetch(`${fleet.url}/map/crowd`, { headers })).arrayBuffer()));
  await expect.poll(frame, PATIENTLY).toMatchObject({ controls: false, proxies: 2, zones: { length: 2 } });
  for (const path of ['bots', 'flash-crowd', 'shards'])
    expect((await fetch(`${fleet.url}/dev/${path}`, { method: 'POST', headers })).status).toBe(404);
  const kill = await fetch(`${fleet.url}/dev/shards/${(await frame()).shards[0].id}`, { method: 'DELETE', headers });
  expect(kill.status).toBe(404);

  await api.post('teleport', { id: 'ada', x: 9, y: 9 });
  await doomed.stop('SIGKILL');
  const [announced, kicked] = await Promise.all([api.post('announce', { data: 1 }), api.post('kick', { id: 'ada' })]);
  expect([announced, kicked]).toMatchObject([{ status: 200, avatars: 1 }, { status: 200 }]);
  await expect.poll(() => bo.of('update').flatMap(({ leave = [] }) => leave), PATIENTLY).toContain('ada');
  await expect.poll(() => bo.of('announcement'), PATIENTLY).toEqual([{ type: 'announcement', data: 1 }]);
  const again = await rawJoin(`ws://${lasting.address}`, { id: 'ada', x: 0, y: 0, resume: ada.welcome.resume });
  expect([again.welcome.resumed, again.of('teleport')]).toEqual([false, []]);
});
