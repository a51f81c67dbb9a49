import { SignJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { Client, CODECS, devFleet, exact, until } from '../../../../../test/support/client.ts';

const SECRETS = { jwtSecret: 'a secret of thirty-two characters', apiKey: 'a key that is long enough' };
const token = (sub, claims = {}) =>
  new SignJWT({ sub, ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('10m')
    .sign(Buffer.from(SECRETS.jwtSecret));
const heard = (client) => client.all('message').map(({ data }) => data);

/** Sixty in a long band over three shards and both proxies. Every tenth is in the group red. */
async function world(codec, settings = {}) {
  const fleet = await devFleet({ ...SECRETS, shards: 3, splitAt: 25, messageBurst: 1000, ...settings });
  const join = async (id, fields, claims?, proxy = 0) =>
    Client.join(fleet.proxies[proxy], codec, { id, token: await token(id, claims), ...fields });
  const crowd = await Promise.all(
    Array.from({ length: 60 }, (_, i) =>
      join(`c${i}`, { x: 3 * i, y: (7 * i * i + i) % 11 }, { groups: i % 10 ? [] : ['red'] }, Math.floor(i / 10) % 2),
    ),
  );
  await until(async () => expect(await fleet.series('kiwano_shard_hosted')).not.toContain(0));
  await exact(crowd);
  return { ...fleet, crowd, join };
}

/** Who is online in a group, by all that a client has been told. */
function online(client) {
  let ids;
  for (const news of client.all('presence'))
    ids = [...(news.reset ? [] : ids), ...(news.online ?? [])].filter((id) => !news.offline?.includes(id));
  return ids?.sort();
}

describe.each(CODECS)('in %s', (codec) => {
  test('everybody sees and hears a performer, up to --max-featured, and only with the grant', async () => {
    const { crowd, join, proxies } = await world(codec, { maxFeatured: 1 });
    const attempt = async (claims) =>
      (await Client.open(proxies[1], codec)).request({
        type: 'join',
        x: 0,
        y: 0,
        featured: true,
        token: await token('b', claims),
      });
    expect(await attempt({})).toMatchObject({ code: 'forbidden' });
    const star = await join('star', { x: 1, y: 1, featured: true }, { grants: ['featured'] });
    star.move({ x: 2, y: 2 });
    star.send({ type: 'state', state: 'singing' });
    for (const client of crowd) await client.sees('star', { x: 2, y: 2, state: 'singing' });
    expect(await attempt({ grants: ['featured'] })).toMatchObject({
      code: 'overloaded',
      message: expect.stringContaining('--max-featured'),
    });

    star.send({ type: 'send', data: 'hello, all' });
    crowd[59].send({ type: 'send', to: 'star', data: 'bravo' });
    await until(() => expect([star, ...crowd].map(heard)).toEqual([['bravo'], ...crowd.map(() => ['hello, all'])]));
    expect(star.view.has('c59')).toBe(false);
    star.send({ type: 'leave' });
    await exact(crowd);
  });

  test('neither joins at once on two proxies nor a resume get past --max-featured', async () => {
    const { proxies } = await devFleet({ ...SECRETS, maxFeatured: 2 });
    const attempt = async (client, fields) =>
      client.request({ type: 'join', x: 0, y: 0, featured: true, token: SECRETS.apiKey, ...fields });
    const clients = await Promise.all([0, 1, 0, 1, 0, 1].map((proxy) => Client.open(proxies[proxy], codec)));
    const answers = await Promise.all(clients.map((client, i) => attempt(client, { id: `star${i}` })));
    const [first, second, ...surplus] = answers.filter(({ type }) => type === 'welcome');
    expect([second?.type, surplus]).toEqual(['welcome', []]);

    const resume = async ({ id, resume }, proxy) => attempt(await Client.open(proxies[proxy], codec), { id, resume });
    const fan = await attempt(await Client.open(proxies[0], codec), { id: 'fan', featured: false });
    expect(await resume(fan, 1)).toMatchObject({ code: 'overloaded' });
    for (const proxy of [0, 1]) expect(await resume(first, proxy)).toMatchObject({ resumed: true });
    await clients[answers.indexOf(second)].request({ type: 'leave' });
    await until(async () => expect(await resume(fan, 1)).toMatchObject({ resumed: true }));
  });

  test('a group gets its messages at any distance, and knows who is online', async () => {
    const { crowd, join, proxies } = await world(codec);
    const [captain, ...team] = crowd.filter((_, i) => i % 10 === 0);
    for (const request of [{ type: 'send', data: 'spy' }, { type: 'presence' }])
      expect(await crowd[1].request({ ...request, group: 'red' })).toMatchObject({ code: 'forbidden' });
    expect(await captain.request({ type: 'send', group: 'red', data: 'regroup' })).toMatchObject({ type: 'ack' });
    await until(() => expect(crowd.filter((client) => heard(client).length > 0)).toEqual(team));
    expect(team[4].all('message')).toEqual([{ type: 'message', from: 'c0', data: 'regroup', group: 'red' }]);

    await captain.request({ type: 'presence', group: 'red' });
    await until(() => expect(online(captain)).toEqual(['c10', 'c20', 'c30', 'c40', 'c50']));
    await team[0].resumeAt(proxies[0], codec, { token: await token('c10', { groups: ['red'] }) });
    team[1].send({ type: 'leave' });
    await join('late', { x: 900, y: 900 }, { groups: ['red', 'blue'] }, 1);
    await until(() => expect(online(captain)).toEqual(['c10', 'c30', 'c40', 'c50', 'late']));
    expect(captain.all('presence').flatMap(({ offline = [] }) => offline)).toEqual(['c20']);
  });

  test('a message to a place reaches those in it once, in order with the rest, and within --place-reach', async () => {
    const { crowd } = await world(codec, { placeReach: 150 });
    const place = { x: 90, y: 5, radius: 50 };
    const inside = ({ position }) => Math.hypot(position.x - place.x, position.y - place.y) <= place.radius;
    const sender = crowd[30];
    expect(await sender.request({ type: 'send', data: 0, place: { ...place, radius: 151 } })).toMatchObject({
      code: 'forbidden',
    });
    for (const data of [1, 2, 3, 4]) sender.send({ type: 'send', data, ...(data % 2 ? { place } : {}) });
    const due = crowd.map((client) =>
      [1, 2, 3, 4].filter((data) => (data % 2 ? client !== sender && inside(client) : sender.view.has(client.id))),
    );
    sender.send({ type: 'leave' });
    await until(() => expect(crowd.map(heard)).toEqual(due));
  });

  test("a gateway's avatars have groups, presence and any place, where a player has none", async () => {
    const { crowd, proxies } = await world(codec);
    const place = { x: 177, y: 5, radius: 7 };
    expect(await crowd[58].request({ type: 'send', data: 0, place })).toMatchObject({ code: 'forbidden' });
    const gateway = await Client.open(proxies[0], codec);
    await gateway.request({ type: 'gateway', token: SECRETS.apiKey });
    for (const avatar of [1, 2])
      await gateway.request({ type: 'join', avatar, id: `npc${avatar}`, x: -9, y: avatar, groups: ['red'] });
    await gateway.request({ type: 'send', avatar: 1, data: 'boom', place });
    await until(() => expect(heard(crowd[58])).toEqual(['boom']));
    crowd[50].send({ type: 'send', group: 'red', data: 'help' });
    await until(() =>
      expect(gateway.all('message')).toEqual([
        { type: 'message', from: 'c50', data: 'help', group: 'red', to: [1, 2] },
      ]),
    );
    gateway.send({ type: 'presence', avatar: 2, group: 'red' });
    await until(() => expect(online(gateway)).toEqual(['c0', 'c10', 'c20', 'c30', 'c40', 'c50', 'npc1']));
    expect(gateway.all('presence')[0]).toMatchObject({ avatar: 2, reset: true });
  });
});

test('a token with too many groups, or one without a name, is refused', async () => {
  const { proxies } = await devFleet(SECRETS);
  for (const groups of [[''], Array.from({ length: 65 }, (_, i) => `g${i}`)])
    expect(await Client.turnedAway(proxies[0], 'json', { token: await token('a', { groups }) })).toMatch(
      /^4501 .*64 groups/,
    );
});
