import { API_ROUTES, ApiError } from '@kiwano/server';
import { expect, onTestFinished, test } from 'vitest';
import { player } from '../../../test/support/client.ts';
import { startWorld } from './server-entry.ts';

async function started(options = {}) {
  const world = await startWorld(options);
  onTestFinished(() => world.stop());
  const join = async (sub, at, claims = {}) =>
    player(world.url, { ...at, token: await world.token({ sub, ...claims }) });
  return { ...world, join };
}

test('a client needs a token, and after nextTick its neighbor sees what it sent', async () => {
  const { url, join, nextTick } = await started({ tickHz: 30, jwtIssuer: 'login', jwtIdClaim: 'player' });
  await expect(player(url, { x: 0, y: 0 })).rejects.toThrow('requires a token');
  const [ada, bo] = [await join('ada', { x: 0, y: 0 }), await join('bo', { x: 1, y: 0 })];
  for (let x = 2; x < 12; x++) {
    bo.move({ x, y: 0 });
    await nextTick();
    expect(ada.neighbors.get('bo')?.x).toBe(x);
  }
});

test.for([
  [{ tickHertz: 5 }, 'no option "tickHertz"'],
  [{ tickHz: 0 }, '--tick-hz must be'],
  [{ nearRadius: 5 }, 'needs --near-count'],
  [{ rules: () => {} }, 'rules must be an object'],
])('%o is refused', async ([options, message]) => {
  await expect(startWorld(options)).rejects.toThrow(message);
});

test('an anonymous world signs nothing, and a stopped one does nothing', async () => {
  const { url, token, api, nextTick, stop } = await started({ anonymous: true, hopHz: [10, 5] });
  await (await player(url, { x: 0, y: 0 })).leave();
  await expect(token({ sub: 'ada' })).rejects.toThrow('no secret');
  const waiting = expect(nextTick()).rejects.toThrow('has stopped');
  await stop();
  await waiting;
  await expect(api.listFleet()).rejects.toThrow('has stopped');
});

test('the client has a method for every operation that takes the key, under its name', async () => {
  const { url } = await started();
  const { paths } = await (await fetch(`${url}/v1/openapi.json`)).json();
  const served = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods)
      .filter(([, { security }]) => security?.length !== 0)
      .map(([method, { operationId }]) => [operationId, [method.toUpperCase(), path]]),
  );
  expect(API_ROUTES).toMatchObject(Object.fromEntries(served));
});

test('the client carries odd ids in queries and bodies, and gives errors their fields', async () => {
  const { api, join, token } = await started();
  const id = '../a+b c&d=#%';
  await expect(token({})).rejects.toThrow("the token's sub");
  await join(id, { x: 1, y: 2 });
  expect(await api.patchAvatar({ id, muted: true })).toMatchObject({ id, muted: true });
  expect(await api.findAvatar({ id })).toMatchObject({ id, x: 1, y: 2 });
  expect(await api.listSpaces({ after: undefined })).toEqual({ spaces: [{ name: 'default', avatars: 1 }] });
  const { version } = await api.putObject({ id, x: 0, y: 0, version: 0 });
  const conflict = await api.deleteObject({ id, version: version + 1 }).catch((error) => error);
  expect(conflict).toBeInstanceOf(ApiError);
  expect(conflict).toMatchObject({ status: 409, code: 'conflict', version });
});
