import { expect, onTestFinished, test } from 'vitest';
import { startDevFleet } from './dev-fleet.ts';

test('when one added bot is kicked, the others walk on', async () => {
  const fleet = await startDevFleet({ shards: 1, proxies: 1 });
  onTestFinished(fleet.stop);
  const headers = { authorization: `Bearer ${fleet.apiKey}` };
  const find = async (id) => (await fetch(`${fleet.url}/v1/avatar?id=${id}`, { headers })).json();
  const hosted = async () => (await (await fetch(`${fleet.url}/v1/fleet`, { headers })).json()).shards?.[0].hosted;
  await fetch(`${fleet.url}/dev/bots`, { method: 'POST', headers });
  await expect.poll(hosted).toBe(100);

  const kick = { method: 'POST', headers: { ...headers, 'content-type': 'application/json' } };
  await fetch(`${fleet.url}/v1/kick`, { ...kick, body: JSON.stringify({ id: 'bot-2-1' }) });
  await expect.poll(hosted).toBe(99);
  const { x } = await find('bot-2-2');
  await expect.poll(async () => (await find('bot-2-2')).x ?? x).not.toBe(x);
  expect(await hosted()).toBe(99);
});
