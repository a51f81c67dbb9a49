import { once } from 'node:events';
import { MemoryRegistry } from '@kiwano/registry/pure';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';
import { rawJoin, startWorld } from '../../../../../test/support/server-api.ts';

/** Starts a resume that the registry grants at once, but whose proxy hears so only when the old socket has closed. */
async function slowResume(world, replica) {
  const first = await rawJoin(world.proxyUrl(0), { id: 'ada', x: 0, y: 0 });
  await first.move(1, 0);
  const replaced = once(first.socket, 'close');
  const { claim } = MemoryRegistry.prototype;
  const claims = vi.spyOn(MemoryRegistry.prototype, 'claim').mockImplementation(async function (request) {
    const result = await claim.call(this, request);
    await replaced;
    return result;
  });
  onTestFinished(() => claims.mockRestore());
  const second = await Client.open(world.proxyUrl(replica), 'json');
  second.send({ type: 'join', id: 'ada', x: 1, y: 0, resume: first.welcome.resume });
  await until(() => expect(claims).toHaveBeenCalled());
  return second;
}

test.each([
  ['the same proxy', 0],
  ['another proxy', 1],
])('a kick follows an avatar that is resuming on %s', async (_, replica) => {
  const world = await startWorld({ shards: 1 });
  const second = await slowResume(world, replica);
  expect(await world.post('kick', { id: 'ada' })).toMatchObject({ status: 200 });
  expect(await world.get('avatar', { id: 'ada' })).toMatchObject({ status: 404 });
  expect(await second.closed).toBe(4503);
});

test('a teleport follows an avatar that is resuming on another proxy', async () => {
  const world = await startWorld({ shards: 1 });
  const second = await slowResume(world, 1);
  expect(await world.post('teleport', { id: 'ada', x: 900, y: 0 })).toMatchObject({ status: 200 });
  await until(() => expect(second.inbox).toContainEqual({ type: 'teleport', x: 900, y: 0 }));
});
