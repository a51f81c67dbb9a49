import { describe, expect, test } from 'vitest';
import { Dice } from '../../../../../test/fault-sim/dice.ts';
import { cableTo } from '../../../../../test/support/cable.ts';
import { Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { deal, exactUnions, gatewayTo } from './support.ts';

const nextUpdate = (gateway) => new Promise((resolve) => gateway.on('update', resolve));

describe.each(CODECS)('in %s', (codec) => {
  test.each([{}, { hopHz: [20, 2] }])('unions are exact over several shards, with %j', async (settings) => {
    const { proxies, apiKey, series } = await devFleet({ shards: 3, splitAt: 15, ...settings });
    const gateways = await Promise.all([0, 1, 0].map((i) => gatewayTo(proxies[i], apiKey, codec)));
    const crowd = await deal(gateways, 90);
    await until(async () => expect((await series('kiwano_shard_hosted')).filter(Boolean)).toHaveLength(3));
    await exactUnions(crowd);
    const dice = new Dice(7);
    for (let round = 1; round <= 12; round++) {
      for (const { shown, avatar } of crowd.filter(() => dice.chance(0.5))) {
        Object.assign(shown, { x: shown.x + dice.integer(-6, 6), y: dice.integer(0, 20) });
        if (dice.chance(0.2)) shown[dice.pick(['z', 'heading'])] = dice.next();
        avatar.move(shown);
        if (dice.chance(0.2)) shown.state = dice.chance(0.8) ? { round } : null;
        avatar.setState(shown.state);
      }
      if (round % 4 === 0) await crowd.splice(dice.integer(0, 80), 1)[0].avatar.leave();
      await Promise.race(gateways.map(nextUpdate));
    }
    await exactUnions(crowd);
    expect(gateways.flatMap(({ all }) => [...all('error'), ...all('drop')])).toEqual([]);
  });

  test('a remote avatar enters, moves, changes and speaks once, and own avatars are not echoed', async () => {
    const { proxies, apiKey } = await devFleet();
    const gateway = await gatewayTo(proxies[0], apiKey, codec);
    const crowd = await deal([gateway], 4);
    const ada = await Client.join(proxies[1], codec, { id: 'ada', x: 5, y: 20 });
    await until(async () => expect(await gateway.viewers('ada')).toHaveLength(4));
    ada.move({ x: 6, y: 20 });
    ada.send({ type: 'state', state: 'hat' });
    for (const data of ['hi', 'hi']) ada.send({ type: 'send', data });
    ada.send({ type: 'send', data: 'psst', to: 'é2' });
    await until(() => expect(gateway.neighbors.get('ada')).toEqual({ id: 'ada', x: 6, y: 20, state: 'hat' }));
    await until(() => expect(gateway.all('message')).toHaveLength(3));
    const everybody = ['é0', 'é1', 'é2', 'é3'];
    expect(gateway.all('message').map(({ to }) => to.map(({ id }) => id).sort())).toEqual([
      everybody,
      everybody,
      ['é2'],
    ]);
    await crowd[1].avatar.send('hello', { to: 'ada' });
    await expect(crowd[1].avatar.send('hello', { to: 'nobody' })).rejects.toMatchObject({ code: 'not_neighbor' });
    await until(() => expect(ada.all('message')).toEqual([{ type: 'message', from: 'é1', data: 'hello' }]));
    await crowd[0].avatar.leave();
    await until(async () => expect(await gateway.viewers('é0')).toEqual([]));
    await gateway.close();
    await until(() => expect(ada.view.size).toBe(0));
    for (const name of ['enter', 'move', 'state', 'leave'])
      expect(gateway.all(name), name).toMatchObject([{ id: 'ada' }]);
  });

  test('a replacement, a kick, a teleport and an announcement concern only whom they should', async () => {
    const { url, proxies, apiKey } = await devFleet();
    const gateway = await gatewayTo(proxies[0], apiKey, codec);
    const crowd = await deal([gateway], 4);
    await exactUnions(crowd);
    const post = async (path, body) => {
      const headers = { authorization: `Bearer ${apiKey}`, 'content-type': 'application/json' };
      expect((await fetch(`${url}/v1/${path}`, { method: 'POST', headers, body: JSON.stringify(body) })).ok).toBe(true);
    };
    await post('announce', { data: 'news' });
    await post('kick', { id: 'é1', reason: 'out' });
    await post('teleport', { id: 'é2', x: 40, y: 40 });
    const usurper = await Client.join(proxies[1], codec, { id: 'é0', token: apiKey, x: -5, y: 3 });
    await usurper.sees('é2', { x: 40, y: 40 });
    await until(() => expect([...gateway.neighbors.values()]).toMatchObject([{ id: 'é0', x: -5 }]));
    const removed = () => gateway.all('remove').map(({ avatar, code }) => `${avatar.id} ${code}`);
    await until(() => expect(removed()).toEqual(['é1 4503', 'é0 4502']));
    expect(gateway.all('teleport')).toEqual([{ avatar: crowd[2].avatar, x: 40, y: 40 }]);
    expect(gateway.all('announcement')).toEqual([{ data: 'news' }]);
    crowd[2].avatar.move({ x: 41, y: 40 });
    await usurper.sees('é2', { x: 41 });
    expect(gateway.all('drop')).toEqual([]);
  });

  test('after a broken link, all avatars resume, and neither side notices', async () => {
    const { proxies, apiKey } = await devFleet({ resumeGraceMs: 60_000 });
    const link = await cableTo(proxies[0]);
    const [gateway, other] = [await gatewayTo(link.url, apiKey, codec), await gatewayTo(proxies[1], apiKey, codec)];
    const crowd = await deal([gateway, other], 500);
    await exactUnions(crowd);
    const comings = () => [gateway, other].flatMap(({ all }) => [all('enter').length, all('leave').length]);
    const before = comings();
    link.cut();
    await until(() => expect(gateway.all('drop')).toHaveLength(1));
    crowd[0].shown.state = 'changed while away';
    crowd[0].avatar.setState(crowd[0].shown.state);
    await until(() => expect(gateway.all('reconnect')).toEqual([{ resumed: true }]));
    await exactUnions(crowd);
    expect(comings()).toEqual(before);
  });
});
