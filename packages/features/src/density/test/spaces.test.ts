import { expect, test } from 'vitest';
import { getsGrid, openCamera } from '../../../../../test/support/camera-client.ts';
import { Client, devFleet, until } from '../../../../../test/support/client.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';
import { change, JWT_SECRET, tokenWith, travel } from '../../../../../test/support/spaces.ts';

const area = { minX: 0, minY: 0, maxX: 29, maxY: 9 };

test('a grid counts one space, follows a travel, and leaves out the hidden', async () => {
  const fleet = await devFleet({
    apiKey: API_KEY,
    jwtSecret: JWT_SECRET,
    densityCell: 10,
    shards: 2,
    splitAt: 3,
    tickHz: 5,
  });
  const join = (id, x, space) => Client.join(fleet.proxies[1], 'json', { id, x, y: 5, space, token: API_KEY });
  await Promise.all([
    join('bo', 15, 'default'),
    join('cy', 25, 'hall'),
    join('di', 26, 'hall'),
    join('ed', 27, 'hall'),
  ]);
  await change(fleet, 'PATCH', 'avatar', { id: 'ed', visibleTo: ['red'] });
  const token = await tokenWith({ sub: 'ada', spaces: ['hall'] });
  const ada = await Client.join(fleet.proxies[0], 'binary', { x: 5, y: 5, token });
  const camera = await openCamera(fleet.proxies[0], 'json', area);
  expect(await ada.request({ type: 'density', area, space: 'vault' })).toMatchObject({ code: 'forbidden' });
  ada.send({ type: 'density', area });
  camera.send({ type: 'density', area, space: 'hall' });
  await Promise.all([getsGrid(ada, { counts: [1, 1, 0] }), getsGrid(camera, { counts: [0, 0, 2] })]);

  let beforeReset = 0;
  ada.onUpdate = ({ reset }) => {
    if (reset) beforeReset = ada.all('density').length;
  };
  await travel(ada, 'hall');
  camera.send({ type: 'density', area });
  await Promise.all([getsGrid(ada, { counts: [1, 0, 2] }), getsGrid(camera, { counts: [0, 1, 0] })]);
  const later = ada.all('density').slice(beforeReset);
  expect(later.filter(({ counts }) => counts[1] > 0)).toEqual([]);

  // A camera's grids follow it too. A named space ends with the right to name it.
  camera.send({ type: 'watch', area, space: 'hall' });
  await travel(ada, 'default');
  await ada.request({ type: 'density', area, space: 'hall' });
  await ada.request({ type: 'token', token: await tokenWith({ sub: 'ada' }) });
  await getsGrid(camera, { counts: [0, 0, 2] });
  await until(async () => expect(await fleet.metric('kiwano_proxy_density_requests')).toBe(1));
});

test("a space's range hides its far cells, and all of them from an avatar in another space", async () => {
  const fleet = await devFleet({ apiKey: API_KEY, densityCell: 10 });
  await change(fleet, 'PUT', 'space', { name: 'fog', range: 20 });
  const join = (id, x, space) => Client.join(fleet.proxies[0], 'json', { id, x, y: 5, space });
  const [ada, spy] = await Promise.all([join('ada', 5, 'fog'), join('spy', 5, 'default'), join('bo', 25, 'fog')]);
  const camera = await openCamera(fleet.proxies[0], 'json', area);
  for (const client of [ada, spy, camera]) client.send({ type: 'density', area, space: 'fog' });
  await getsGrid(camera, { counts: [1, 0, 1] });
  await Promise.all([getsGrid(ada, { counts: [1, 0, 0] }), getsGrid(spy, { counts: [0, 0, 0] })]);
});
