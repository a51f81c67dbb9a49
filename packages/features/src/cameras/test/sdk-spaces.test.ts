import { watch } from '@kiwano/client';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../../../../../test/support/client.ts';
import { logOf, sdkWorld, tokenFor } from '../../../../../test/support/sdk-world.ts';

const between = (minX, maxX) => ({ minX, minY: -5, maxX, maxY: 5 });
const shows = (camera, space, ids) =>
  until(() => expect([camera.space, [...camera.avatars.keys()]]).toEqual([space, ids]));

test("the SDK's camera and its grids name a space, and a forbidden one leaves the camera usable", async () => {
  const world = await sdkWorld('binary');
  const places = [
    ['ada', 'hall', 0],
    ['bo', 'hall', 100],
    ['cy', 'attic', 0],
  ];
  await Promise.all(places.map(([id, space, x]) => world.join(id, { x, y: 0 }, { space })));
  const token = await tokenFor('eye', { grants: ['spectator'], space: 'hall', spaces: ['attic'] });
  const camera = await watch(world.url, { area: between(-5, 5), token });
  onTestFinished(() => camera.close());
  const [errors, grids] = [logOf(camera, 'error'), logOf(camera, 'density')];
  await shows(camera, 'hall', ['ada']);

  camera.move(between(95, 105), { space: 'vault' });
  await shows(camera, 'hall', ['bo']);
  camera.move(between(-5, 5));
  await shows(camera, 'hall', ['ada']);
  expect(errors).toMatchObject([{ code: 'forbidden' }]);

  camera.move(between(-5, 105), { space: 'attic' });
  camera.watchDensity(between(-5, 105), { space: 'hall' });
  await shows(camera, 'attic', ['cy']);
  await until(() => expect(grids.at(-1)?.counts.reduce((sum, count) => sum + count)).toBe(2));
});
