import { startBots } from '@kiwano/loadgen';
import { freePort } from '@kiwano/runtime/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { devFleet, player, until } from '../../support/client.ts';

test('bots that cannot join warn once, keep trying, and join when they can', async () => {
  const port = await freePort();
  const warn = vi.fn();
  const bots = startBots({ url: `http://127.0.0.1:${port}`, count: 3, seed: 1, log: { warn } });
  onTestFinished(bots.stop);
  await until(() => expect(warn).toHaveBeenCalled());
  expect(warn.mock.calls).toEqual([[expect.stringContaining('keep trying')]]);

  const world = await devFleet({ port, shards: 1, proxies: 1 });
  const ada = await player(world.url, { x: 0, y: 0 });
  await until(() => expect([...ada.neighbors.keys()].sort()).toEqual(['bot-1', 'bot-2', 'bot-3']));
});

test('a world with no room for all its bots starts, and stops', async () => {
  const world = await devFleet({ shards: 1, proxies: 1, bots: 6, maxHosted: 2 });
  await until(async () => expect(await world.series('kiwano_shard_hosted')).toEqual([2]));
  await world.stop();
});
