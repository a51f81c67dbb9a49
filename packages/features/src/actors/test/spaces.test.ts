import { expect, test } from 'vitest';
import { Client, devFleet, until } from '../../../../../test/support/client.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { change, travel } from '../../../../../test/support/spaces.ts';

test('actors are in their space alone, for players and for cameras', async () => {
  const fleet = await devFleet({
    apiKey: API_KEY,
    tickHz: 5,
    simulate: 'boids',
    actors: 20,
    simulators: 1,
    actorReach: 1000,
    actorSpace: 'sky',
  });
  const [url] = fleet.proxies;
  const watch = {
    type: 'watch',
    area: { minX: -1000, minY: -1000, maxX: 1000, maxY: 1000 },
    actors: true,
    token: API_KEY,
  };
  const [inside, outside] = await Promise.all([Client.open(url), Client.open(url)]);
  const bo = await Client.join(url, 'json', { id: 'bo' });
  await Promise.all([inside.request({ ...watch, space: 'sky' }), outside.request(watch)]);
  await until(() => expect(inside.all('actors').at(-1)?.step).toBeGreaterThan(10));
  expect(await fleet.metric('kiwano_simulator_avatars')).toBe(0);

  const ada = await Client.join(url, 'json', { id: 'ada', space: 'sky' });
  await until(() => expect(inside.view.size).toBe(21));
  await until(() => expect(ada.view.size).toBeGreaterThan(0));
  expect(await change(fleet, 'PATCH', 'avatar', { id: 'actor:0', muted: true })).toMatchObject({ background: true });
  expect([bo.view.size, bo.departed, [...outside.view.keys()], outside.all('actors')]).toEqual([0, [], ['bo'], []]);

  await travel(ada, 'default');
  await until(() => expect(inside.view.size).toBe(0));
});
