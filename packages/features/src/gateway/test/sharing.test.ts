import { expect, test } from 'vitest';
import { cableTo } from '../../../../../test/support/cable.ts';
import { Client, devFleet, until } from '../../../../../test/support/client.ts';
import { bareGateway, deal, gatewayTo } from './support.ts';

test("the allocator counts a gateway's avatars against its proxy", async () => {
  const { url, apiKey, proxies } = await devFleet();
  await deal([await gatewayTo(proxies[0], apiKey, 'binary')], 100);
  // A proxy at which nobody ever arrives counts as out of reach.
  await Client.join(proxies[1], 'json', { id: 'first' });
  const allocate = async () => (await (await fetch(`${url}/v1/connect`)).json()).url;
  await until(async () =>
    expect(new Set(await Promise.all(Array.from({ length: 10 }, allocate)))).toEqual(new Set([proxies[1]])),
  );
});

test.each([
  ['stayed', () => {}, [{ code: 4502 }]],
  ['left', (ada) => ada.leave(), []],
])('an avatar that %s during an outage does not evict its successor', async (_, meanwhile, removals) => {
  const { apiKey, proxies } = await devFleet({ resumeGraceMs: 60_000 });
  const cable = await cableTo(proxies[0]);
  const [cut, other] = await Promise.all([cable.url, proxies[1]].map((url) => gatewayTo(url, apiKey, 'binary')));
  const [ada] = await Promise.all(['ada', 'bo'].map((id, x) => cut.join({ id, x, y: 0 })));
  cable.refusing = true;
  cable.cut();
  await until(() => expect(cut.connected).toBe(false));
  await meanwhile(ada);
  const successor = await other.join({ id: 'ada', x: 5, y: 0 });
  cable.refusing = false;
  await until(() => expect(cut.all('reconnect')).toHaveLength(1));
  await until(() => expect(cut.neighbors.get('ada')).toMatchObject({ x: 5 }));
  await until(async () => expect(await successor.view()).toEqual(['bo']));
  expect(cut.all('remove')).toMatchObject(removals);
  expect(other.all('remove')).toEqual([]);
});

test('a dead resume joins a free id, unless it is only to resume', async () => {
  const { apiKey, proxies } = await devFleet();
  const gateway = await bareGateway(proxies[0], apiKey, 'json');
  const join = (more) => gateway.request({ type: 'join', avatar: 1, id: 'ada', x: 0, y: 0, resume: 'dead', ...more });
  expect(await join({ resumeOnly: 'yes' })).toMatchObject({ code: 'bad_message' });
  expect(await join({ resumeOnly: true })).toMatchObject({ type: 'removed', code: 4502 });
  expect(await join()).toMatchObject({ type: 'joined', resumed: false });
  // As a gateway does that missed the answer.
  expect(await join({ avatar: 2 })).toMatchObject({ type: 'joined', resumed: true });
});
