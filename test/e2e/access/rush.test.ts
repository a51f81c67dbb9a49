import { expect, test } from 'vitest';
import { band, Client, devFleet, exact, player, until } from '../../support/client.ts';

test('newcomers in a rush get exact views, every message in order, and their last words before a close', async () => {
  const { proxies } = await devFleet({ proxies: 1, messageBurst: 1000 });
  const crowd = await band(proxies, 300);
  await exact(crowd);
  const [sender, receiver] = [crowd.at(-1), crowd.find(({ id }) => crowd.at(-1).view.has(id))];
  const numbers = Array.from({ length: 50 }, (_, number) => number);
  for (const data of numbers) sender.send({ type: 'send', to: receiver.id, data });
  await until(() => expect(receiver.all('message').map(({ data }) => data)).toEqual(numbers));

  const late = await Client.open(proxies[0]);
  late.send({ type: 'neighbors', ref: 'first' });
  late.send({ type: 'join', id: sender.id, x: 0, y: 0 });
  expect(await late.closed).toBe(4504);
  expect(late.inbox).toMatchObject([{ ref: 'first', code: 'not_joined' }]);
});

test('sockets in a rush count towards --max-connections', async () => {
  const { proxies } = await devFleet({ proxies: 1, maxConnections: 150, joinTimeoutMs: 600_000 });
  const outcomes = await Promise.allSettled(Array.from({ length: 250 }, () => Client.open(proxies[0])));
  const refusals = outcomes.filter(({ status }) => status === 'rejected').map(({ reason }) => reason.message);
  expect(refusals).toEqual(Array(100).fill('Unexpected server response: 503'));
});

test('in a rush a resume goes first, a made-up one does not, and the SDK gets in at its time', async () => {
  const { proxies, metric } = await devFleet({ proxies: 1, joinsPerSecond: 2 });
  const ada = await Client.join(proxies[0], 'json', { id: 'ada' });
  const clients = await Promise.all(Array.from({ length: 12 }, () => Client.open(proxies[0])));
  for (const [x, client] of clients.entries()) client.send({ type: 'join', x, y: 0, id: `c${x}`, resume: 'made up' });
  const throttled = () => clients.flatMap((client) => client.all('error')).filter(({ throttled }) => throttled);
  await until(() => expect(throttled()[0]).toMatchObject({ code: 'overloaded', retryAfterMs: expect.any(Number) }));

  const late = player(proxies[0], { x: 0, y: 5 });
  const back = await Client.open(proxies[0]);
  const welcome = await back.request({ type: 'join', id: 'ada', resume: ada.welcome.resume, x: 0, y: 0 });
  expect(welcome).toMatchObject({ type: 'welcome', resumed: true });
  await back.sees((await late).id);
  expect(await metric('kiwano_proxy_joins_total', 'resumed="true"')).toBe(1);
});
