import { expect } from 'vitest';
import { API_KEY } from '../support/role-fleet.ts';
import { Client, until } from './client.ts';

/** A bare camera, once it has its first view. */
export async function openCamera(url, codec, area, token = API_KEY) {
  const camera = await Client.open(url, codec);
  expect(await camera.request({ type: 'watch', area, token })).toMatchObject({ type: 'welcome', id: '', resume: '' });
  await until(() => expect(camera.resets).toBe(1));
  return camera;
}

/** Waits until the camera has these clients and no others, each where it is. */
export function seesExactly(camera, clients) {
  const lines = (entries) => entries.map(({ id, x, y }) => `${id} ${x} ${y}`).sort();
  const expected = lines(clients.map(({ id, position }) => ({ id, ...position })));
  return until(() => expect(lines([...camera.view.values()])).toEqual(expected));
}

/** Waits for a grid that is like `expected`. */
export function getsGrid(client, expected) {
  return until(() => expect(client.all('density').at(-1)).toMatchObject(expected));
}
