import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { cableTo } from '../../../../../test/support/cable.ts';
import { CODECS, player, until } from '../../../../../test/support/client.ts';
import { logOf, next, sdkWorld, seesOnly, tokenFor } from '../../../../../test/support/sdk-world.ts';

const HERE = { x: 0, y: 0 };

test.each(CODECS)('fields last through a travel and a resume on another proxy, and no longer, in %s', async (codec) => {
  const world = await sdkWorld(codec, { shards: 2 });
  const cables = await Promise.all(world.proxies.map(cableTo));
  let [proxy] = cables;
  const allocator = createServer((_, response) => response.end(JSON.stringify({ url: proxy.url })));
  await once(allocator.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void allocator.close());
  const token = await tokenFor('me', { trusted: { name: 'Mira' }, spaces: ['cave'] });
  const me = await player(`http://127.0.0.1:${allocator.address().port}`, { ...HERE, codec, token });
  const [friend, troll] = await Promise.all(['friend', 'troll'].map((id) => world.join(id, HERE, { space: 'cave' })));
  await until(() => expect(me.trusted).toEqual({ name: 'Mira' }));
  const fields = { trusted: { hp: 1 }, private: ['key'], muted: true, blocked: ['troll'], groups: ['red'] };
  expect(await world.api.patch('avatar', { id: 'me', ...fields })).toEqual({ status: 200, id: 'me', ...fields });
  await me.travel({ space: 'cave', x: 1, y: 1 });
  await world.api.patch('avatar', { id: 'me', controlled: true });

  const proxyOf = async () => (await world.api.get('avatar', { id: 'me' })).proxy;
  const first = await proxyOf();
  proxy = cables[1];
  cables[0].cut();
  await next(me, 'drop');
  me.move({ x: 99, y: 99 });
  expect(await next(me, 'reconnect')).toEqual({ resumed: true });
  await expect.poll(proxyOf).not.toBe(first);
  await until(() => expect([me.position, me.trusted, me.private]).toEqual([{ x: 1, y: 1 }, { hp: 1 }, ['key']]));
  await expect(me.send('hi')).rejects.toMatchObject({ code: 'forbidden' });
  me.move({ x: 2, y: 2 });
  expect(await next(me, 'error')).toMatchObject({ code: 'forbidden', position: { x: 1, y: 1 } });
  await Promise.all([me.presence('red'), seesOnly(me, 'friend'), seesOnly(troll, 'friend')]);
  expect(friend.neighbors.get('me')).toEqual({ id: 'me', x: 1, y: 1, state: null, trusted: { hp: 1 } });

  const changed = next(friend, 'trusted');
  await world.api.patch('avatar', { id: 'me', trusted: null });
  expect(await changed).not.toHaveProperty('trusted');
  await me.leave();
  await world.join('me', HERE, { space: 'cave' });
  await seesOnly(troll, 'friend', 'me');
});

test('a change past a limit is refused whole, and names the field', async () => {
  const world = await sdkWorld('json', { maxFeatured: 1 });
  await world.join('star', { ...HERE, featured: true }, { grants: ['featured'] });
  await world.join('me', HERE);
  const ids = (count) => Array.from({ length: count }, (_, i) => `a${i}`);
  for (const change of [{ pinned: ids(65) }, { blocked: ids(257) }, { trusted: 'x'.repeat(1024) }, { maxSpeed: 0 }]) {
    const reply = await world.api.patch('avatar', { id: 'me', muted: true, ...change });
    expect(reply).toMatchObject({ status: 400, message: expect.stringContaining(Object.keys(change)[0]) });
  }
  expect(await world.api.patch('avatar', { id: 'me', muted: true, featured: true })).toMatchObject({ status: 409 });
  expect(await world.api.patch('avatar', { id: 'me' })).toEqual({ status: 200, id: 'me' });
  expect(await world.api.patch('avatar', { id: 'nobody', muted: true })).toMatchObject({ status: 404 });
});

test('a ban closes an avatar and keeps its id out, until it ends', async () => {
  const world = await sdkWorld('binary');
  const [me, gateway] = await Promise.all([world.join('me', HERE), world.gateway()]);
  const closed = next(me, 'close');
  expect(await world.api.post('ban', { id: 'me', seconds: 600, reason: 'spam' })).toMatchObject({ status: 200 });
  expect(await closed).toEqual({ code: 4505, reason: 'spam' });
  const banned = { code: 'banned', message: expect.stringContaining('spam') };
  await expect(world.join('me', HERE)).rejects.toMatchObject(banned);
  await expect(gateway.join({ id: 'me', ...HERE })).rejects.toMatchObject(banned);
  await world.api.delete('ban', { id: 'me' });

  const back = await world.join('me', HERE);
  back.cable.refusing = true;
  back.cable.cut();
  await world.api.post('ban', { id: 'me', seconds: 600 });
  back.cable.refusing = false;
  expect(await next(back, 'close')).toEqual({ code: 4505, reason: 'banned' });
  await world.api.post('ban', { id: 'me', seconds: 0.1 });
  await until(() => world.join('me', HERE));
});

test('an announcement reaches one avatar, a group, a space or a place in a space', async () => {
  const world = await sdkWorld('binary');
  const avatars = await Promise.all([
    world.join('ada', HERE, { groups: ['red'] }),
    world.join('bo', HERE, { groups: ['red'], space: 'cave' }),
    world.join('cy', { x: 50, y: 0 }, { space: 'cave' }),
  ]);
  const heard = avatars.map((one) => logOf(one, 'announcement'));
  const place = { ...HERE, radius: 5 };
  const audiences = [{ to: 'cy' }, { group: 'red' }, { space: 'cave' }, { place }, { place, space: 'cave' }, {}];
  const counts = [];
  for (const [data, audience] of audiences.entries())
    counts.push((await world.api.post('announce', { data, ...audience })).avatars);
  expect(counts).toEqual([1, 2, 2, 1, 1, 3]);
  await until(() => expect(heard.map((log) => log.map(({ data }) => data).join(''))).toEqual(['135', '1245', '025']));
  expect(heard[2]).toEqual([{ data: 0, to: 'cy' }, { data: 2, space: 'cave' }, { data: 5 }]);
  expect(await world.api.post('announce', { data: 0, to: 'cy', space: 'cave' })).toMatchObject({ status: 400 });
});
