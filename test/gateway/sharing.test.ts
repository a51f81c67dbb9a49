import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { cableTo } from '../access/cable.ts';
import { devFleet, until } from '../access/client.ts';
import { deal, gatewayTo } from './support.ts';

test("the allocator counts a gateway's avatars against its proxy", async () => {
  const { url, apiKey, proxies } = await devFleet();
  await deal([await gatewayTo(proxies[0], apiKey, 'binary')], 100);
  const allocate = async () => (await (await fetch(`${url}/v1/connect`)).json()).url;
  await until(async () =>
    expect(new Set(await Promise.all(Array.from({ length: 10 }, allocate)))).toEqual(new Set([proxies[1]])),
  );
});

test('an avatar that left during a long outage does not evict its successor', async () => {
  const resumeGraceMs = 100;
  const { apiKey, proxies } = await devFleet({ resumeGraceMs });
  const cable = await cableTo(proxies[0]);
  const [cut, other] = await Promise.all([cable.url, proxies[1]].map((url) => gatewayTo(url, apiKey, 'binary')));
  const [ada] = await Promise.all(['ada', 'bo'].map((id, x) => cut.join({ id, x, y: 0 })));
  cable.refusing = true;
  cable.cut();
  await until(() => expect(cut.connected).toBe(false));
  await ada.leave();
  const successor = await other.join({ id: 'ada', x: 5, y: 0 });
  await sleep(2 * resumeGraceMs);
  cable.refusing = false;
  await until(() => expect(cut.all('reconnect')).toHaveLength(1));
  await until(() => expect(cut.neighbors.get('ada')).toMatchObject({ x: 5 }));
  await until(async () => expect(await successor.view()).toEqual(['bo']));
  expect(other.all('remove')).toEqual([]);
});
