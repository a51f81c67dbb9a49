import { expect, test } from 'vitest';
import { startWorld } from '../../support/server-api.ts';

test('a send right after connect reaches those who are there', async () => {
  const world = await startWorld({ shards: 1 });
  const tom = await world.join('tom', 0, 0);
  await tom.send('anybody?');
  const mira = await world.join('mira', 3, 4);
  await mira.send('hello');
  await expect.poll(() => tom.heard.message).toEqual([{ from: 'mira', data: 'hello' }]);
});

test('not_neighbor, which shards send, counts once among the refusals', async () => {
  const world = await startWorld({ shards: 1, proxies: 1 });
  const tom = await world.join('tom', 0, 0);
  await tom.send('fine');
  await expect(tom.send('lost', { to: 'nobody' })).rejects.toMatchObject({ code: 'not_neighbor' });
  for (let scrape = 0; scrape < 2; scrape++)
    expect(await world.metricsText()).toMatch(/^kiwano_proxy_refusals_total\{code="not_neighbor".*\} 1$/m);
});
