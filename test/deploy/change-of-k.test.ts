import { connect } from '@kiwano/client';
import { expect, onTestFinished, test } from 'vitest';
import { PATIENTLY } from '../support/processes.ts';
import { ANONYMOUS, render } from './chart.ts';
import { LocalFleet, lacksLocalFleet } from './local-fleet.ts';

const values = (k) => ({
  ...ANONYMOUS,
  secrets: { fleetSecret: 'kept' },
  redis: { password: 'kept' },
  settings: { k, drainTimeoutMs: 500 },
});

test.skipIf(lacksLocalFleet())('clients stay connected through a change of k', { timeout: 120_000 }, async () => {
  const fleet = new LocalFleet(await render(values(3)));
  onTestFinished(() => fleet.workshop.close());
  await fleet.start({ allocator: [], dispatcher: [], proxy: [0], shard: [0] });
  const [proxy] = fleet.pods('proxy');
  // A long diamond, whose tips are two links apart.
  const places = [
    { x: 0, y: 0 },
    { x: 4, y: -1 },
    { x: 4, y: 1 },
    { x: 8, y: 0 },
  ];
  const avatars = await Promise.all(places.map((place) => connect(`ws://${proxy.address('main')}`, place)));
  onTestFinished(async () => void (await Promise.all(avatars.map((avatar) => avatar.leave()))));
  await expect.poll(() => avatars[0].neighbors.size, PATIENTLY).toBe(3);

  const [old] = fleet.pods('shard');
  fleet.manifests.objects.splice(0, Infinity, ...(await render(values(1))).objects);
  await Promise.all([fleet.add('shard', 0), old.terminate()]);
  await expect.poll(() => avatars[0].neighbors.size, PATIENTLY).toBe(2);
  expect(await proxy.metric('kiwano_proxy_joins_total{resumed="false"')).toBe(places.length);
  expect(await proxy.metric('kiwano_proxy_joins_total{resumed="true"')).toBe(0);
});
