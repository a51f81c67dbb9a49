import { expect, test } from 'vitest';
import { band, Client, devFleet, exact, until } from './client.ts';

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

test('upgrades that wait in a rush count towards --max-connections', async () => {
  const { proxies } = await devFleet({ proxies: 1, maxConnections: 150, joinTimeoutMs: 600_000 });
  const outcomes = await Promise.allSettled(Array.from({ length: 250 }, () => Client.open(proxies[0])));
  const refusals = outcomes.filter(({ status }) => status === 'rejected').map(({ reason }) => reason.message);
  expect(refusals).toEqual(Array(100).fill('Unexpected server response: 503'));
});
