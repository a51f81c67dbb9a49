import { expect, onTestFinished, test, vi } from 'vitest';
import { devFleet, until } from '../../../../../test/support/client.ts';
import { ActorAvatars } from '../worker/actor-avatars.ts';

test('actors that the world refuses for one cause get one warning', async () => {
  const { url, apiKey } = await devFleet({ shards: 1, proxies: 1, maxGatewayAvatars: 2 });
  const warn = vi.fn();
  const settings = { worldUrl: url, apiKey, maxActorAvatars: 20, actorReach: 1 };
  const avatars = new ActorAvatars({ checkShown() {} }, settings, { warn });
  onTestFinished(() => avatars.stop());
  await until(() => {
    avatars.become(Array.from({ length: 20 }, (_, id) => ({ id, x: id, y: 0, gap: 0, state: null })));
    expect(avatars.size).toBe(20);
  });
  await until(() => expect(avatars.size).toBe(2));
  expect(warn.mock.calls).toEqual([[expect.stringContaining('--max-gateway-avatars')]]);
});
