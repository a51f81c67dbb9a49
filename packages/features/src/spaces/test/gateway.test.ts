import { describe, expect, test } from 'vitest';
import { CODECS, until } from '../../../../../test/support/client.ts';
import { logOf, next, sdkWorld, seesOnly } from '../../../../../test/support/sdk-world.ts';

const HERE = { x: 0, y: 0 };

describe.each(CODECS)('in %s', (codec) => {
  async function start() {
    const world = await sdkWorld(codec, { shards: 2 });
    const [gateway, up, down] = await Promise.all([
      world.gateway(),
      world.join('up', HERE, { space: 'attic' }),
      world.join('down', HERE, { space: 'cellar', groups: ['red'] }),
    ]);
    const [bat, rat] = await Promise.all([
      gateway.join({ id: 'bat', x: 1, y: 0, space: 'attic', fields: { trusted: 'npc' } }),
      gateway.join({ id: 'rat', x: 1, y: 0, space: 'cellar' }),
    ]);
    await Promise.all([seesOnly(gateway, 'down', 'up'), seesOnly(up, 'bat'), seesOnly(down, 'rat')]);
    return { world, gateway, up, down, bat, rat };
  }

  test("a gateway's avatars are in several spaces, travel, and resume where they are", async () => {
    const { world, gateway, up, down, bat, rat } = await start();
    expect([await bat.view(), await rat.view()]).toEqual([['up'], ['down']]);
    const changes = logOf(gateway, 'space');
    const traveling = bat.travel({ space: 'cellar', x: 5, y: 5 });
    bat.move({ x: 2, y: 0 });
    await traveling;
    await Promise.all([seesOnly(gateway, 'down'), seesOnly(up), seesOnly(down, 'bat', 'rat')]);
    await world.api.post('teleport', { id: 'rat', space: 'attic', x: 3, y: 3 });
    await Promise.all([seesOnly(gateway, 'down', 'up'), seesOnly(up, 'rat')]);
    expect(await gateway.away()).toEqual({ resumed: true });
    rat.move({ x: 4, y: 3 });
    await until(() => expect(up.neighbors.get('rat')).toMatchObject({ x: 4 }));
    expect(down.neighbors.get('bat')).toMatchObject({ x: 5, y: 5, trusted: 'npc' });
    expect(changes.map(({ avatar, previous, space }) => [avatar.id, previous, space])).toEqual([
      ['bat', 'attic', 'cellar'],
      ['rat', 'cellar', 'attic'],
    ]);
  });

  test('a gateway sets fields, and addresses places and audiences in any space', async () => {
    const { world, gateway, up, down, bat, rat } = await start();
    await until(() => expect(bat.trusted).toBe('npc'));
    await rat.patch({ trusted: { hp: 3 }, private: 'cheese', muted: true });
    await world.api.patch('avatar', { id: 'up', trusted: 'hero' });
    await until(() =>
      expect([rat.private, down.neighbors.get('rat').trusted, gateway.neighbors.get('up').trusted]).toEqual([
        'cheese',
        { hp: 3 },
        'hero',
      ]),
    );
    await expect(rat.send('squeak')).rejects.toMatchObject({ code: 'forbidden' });
    await expect(rat.patch({ hp: 1 })).rejects.toMatchObject({ code: 'bad_argument' });
    await expect(gateway.announce(1, { to: 'up', space: 'attic' })).rejects.toMatchObject({ code: 'bad_argument' });

    const letter = next(down, 'message');
    await bat.send('boo', { place: { ...HERE, radius: 0.5 }, space: 'cellar' });
    expect(await letter).toEqual({ from: 'bat', data: 'boo' });
    const heard = [up, down, gateway].map((one) => logOf(one, 'announcement'));
    const audiences = [{ to: 'up' }, { group: 'red' }, { space: 'attic' }, {}];
    for (const [data, audience] of audiences.entries()) await gateway.announce(data, audience);
    const expected = [
      [0, 2, 3],
      [1, 3],
      [2, 3],
    ].map((list) => list.map((data) => ({ data, ...audiences[data] })));
    await until(() => expect(heard).toEqual(expected));
  });
});

test("a gateway's avatar that has to join anew keeps its space and the fields that the gateway set", async () => {
  const world = await sdkWorld('binary', { resumeGraceMs: 50 });
  const [gateway, me] = await Promise.all([world.gateway(), world.join('me', HERE, { space: 'attic' })]);
  const bat = await gateway.join({ id: 'bat', ...HERE });
  await Promise.all([bat.travel({ space: 'attic', x: 1, y: 1 }), bat.patch({ trusted: 'npc' })]);
  await seesOnly(me, 'bat');
  expect(await gateway.away(() => seesOnly(me))).toEqual({ resumed: false });
  await until(() => expect(me.neighbors.get('bat')).toMatchObject({ x: 1, trusted: 'npc' }));
});
