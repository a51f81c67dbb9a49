import { expect, onTestFinished, test, vi } from 'vitest';
import { Cast } from '../../services/simulator/src/cast.ts';
import { devFleet, until } from '../access/client.ts';

test('actors that the world refuses for one cause get one warning', async () => {
  const { url, apiKey } = await devFleet({ shards: 1, proxies: 1, maxGatewayAvatars: 2 });
  const warn = vi.fn();
  const settings = { worldUrl: url, apiKey, maxActorAvatars: 20, actorReach: 1 };
  const cast = new Cast({ checkShown() {} }, settings, { warn });
  onTestFinished(() => cast.stop());
  await until(() => {
    cast.become(Array.from({ length: 20 }, (_, id) => ({ id, x: id, y: 0, gap: 0, state: null })));
    expect(cast.size).toBe(20);
  });
  await until(() => expect(cast.size).toBe(2));
  expect(warn.mock.calls).toEqual([[expect.stringContaining('--max-gateway-avatars')]]);
});
