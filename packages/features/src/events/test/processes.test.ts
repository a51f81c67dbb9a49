import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { expect, test } from 'vitest';
import { Client, until } from '../../../../../test/support/client.ts';
import { API_KEY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { apiOf } from '../../../../../test/support/server-api.ts';
import { gatewayTo } from '../../gateway/test/support.ts';
import { follow, stories } from './support.ts';

const skip = lacksPrivateRedis();

async function start(proxy) {
  const fleet = await ProcessFleet.start({ proxy }, { KIWANO_EVENTS: 'true', KIWANO_RESUME_GRACE_MS: '4000' });
  const api = apiOf({ url: fleet.url, apiKey: API_KEY });
  return { fleet, api, urls: fleet.running('proxy').map(({ address }) => `ws://${address}`) };
}

test.skipIf(skip)('each visit ends once, when one proxy is killed and another drains', async () => {
  const { fleet, api, urls } = await start(3);
  const [killed, drained] = fleet.running('proxy');
  const events = follow(api);
  const [, crashed, stranded, moved] = await Promise.all(
    ['lost', 'crashed', 'stranded', 'moved'].map((id, i) => Client.join(urls[i >> 1], 'json', { id, x: i })),
  );
  stranded.move({ x: 20, y: 0 });
  await stranded.request({ type: 'ping' });
  await killed.stop('SIGKILL');
  const resumed = [await crashed.resumeAt(urls[2], 'json')];
  const stopped = drained.stop('SIGTERM');
  await moved.closed;
  resumed.push(await moved.resumeAt(urls[2], 'json'));
  await stopped;

  const swept = { lost: ['join', 'lost'], stranded: ['join', 'lost'] };
  await until(async () => expect(stories(await events())).toEqual({ ...swept, crashed: ['join'], moved: ['join'] }));
  expect((await events()).findLast(({ id }) => id === 'stranded')).toMatchObject({ x: 20 });
  for (const client of resumed) client.send({ type: 'leave' });
  await until(async () =>
    expect(stories(await events())).toEqual({ ...swept, crashed: ['join', 'left'], moved: ['join', 'left'] }),
  );
});

test.skipIf(skip)('a burst of visits is complete, and visits outlast a Redis that comes back empty', async () => {
  const { fleet, api, urls } = await start(1);
  const events = follow(api);
  const gateway = await gatewayTo(urls[0], API_KEY, 'binary');
  const ids = Array.from({ length: 1000 }, (_, i) => `g${i}`);
  await Promise.all(ids.map(async (id, x) => (await gateway.join({ id, x, y: x % 7 })).leave()));
  const expected = Object.fromEntries(ids.map((id) => [id, ['join', 'left']]));
  await until(async () => expect(stories(await events())).toEqual(expected));

  const [early, late] = await Promise.all(['early', 'late'].map((id) => Client.join(urls[0], 'json', { id })));
  const before = await events();
  const { next: after } = await api.get('events');
  await fleet.redis.stop();
  await early.request({ type: 'leave' });
  expect(await api.get('events', { after })).toMatchObject({ status: 503 });
  const writeAge = () => fleet.running('proxy')[0].metric('kiwano_proxy_events_write_age_seconds');
  await until(async () => expect(await writeAge()).toBeGreaterThan(1));
  await fleet.redis.start();
  await until(async () => expect(await writeAge()).toBeLessThan(1));
  await until(async () => expect(await api.get('events', { after })).toMatchObject({ status: 410 }));
  await late.request({ type: 'leave' });
  const since = follow(api);
  await until(async () =>
    expect(stories([...before, ...(await since())])).toMatchObject({ early: ['join', 'left'], late: ['join', 'left'] }),
  );
});
