import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { Client, devFleet, until } from '../../support/client.ts';

const SECRETS = { jwtSecret: 'a secret of thirty-two characters', apiKey: 'a key that is long enough' };
const token = (sub) =>
  new SignJWT({ sub, groups: ['red'], grants: ['featured'] })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('10m')
    .sign(Buffer.from(SECRETS.jwtSecret));

const PAYLOAD = 'x'.repeat(900);
const LIMITED = { code: 'rate_limited', message: expect.stringContaining('all receivers') };

/** Four listeners, and a limit at which a single copy of the payload takes minutes to pay off. */
async function world() {
  const fleet = await devFleet({ ...SECRETS, proxies: 1, placeReach: 50, fanOutBytesPerSecond: 1 });
  const join = async (id, fields = {}) =>
    Client.join(fleet.proxies[0], 'binary', { id, token: await token(id), x: 0, y: 1, ...fields });
  const crowd = await Promise.all([0, 1, 2, 3].map((x) => join(`c${x}`, { x, y: 0 })));
  return { crowd, join };
}

test('every kind of message counts once for each receiver, and only against its sender', async () => {
  const { crowd, join } = await world();
  const place = { x: 0, y: 0, radius: 10 };
  for (const [id, address] of Object.entries({ plain: {}, group: { group: 'red' }, place: { place }, star: {} })) {
    const sender = await join(id, { featured: id === 'star' });
    for (const listener of crowd) await listener.sees(id);
    const send = () => sender.request({ type: 'send', data: PAYLOAD, ...address });
    expect(await send()).toMatchObject({ type: 'ack' });
    await until(() => expect(crowd[0].all('message').at(-1)).toMatchObject({ from: id }));
    const refusal = await send();
    expect(refusal).toMatchObject(LIMITED);
    expect(Math.round(refusal.retryAfterMs / 1000 / (902 + 128))).toBe(4);
    for (const request of [{ type: 'ping' }, { type: 'move', x: 1, y: 1 }, { type: 'leave' }])
      expect(await sender.request(request)).toMatchObject({ type: 'ack' });
  }
  expect(await crowd[0].request({ type: 'send', data: PAYLOAD })).toMatchObject({ type: 'ack' });
});

test('a message just before a leave counts, and the debt follows the connection and the id', async () => {
  const { crowd, join } = await world();
  const sender = await join('first');
  const message = { type: 'send', data: PAYLOAD, group: 'red' };
  sender.send(message);
  await sender.request({ type: 'leave' });
  await until(() => expect(crowd[0].all('message')).toHaveLength(1));
  const [sameId] = await Promise.all([join('first'), sender.join({ token: await token('second') })]);
  for (const client of [sender, sameId]) expect(await client.request(message)).toMatchObject(LIMITED);
});

test("a performer's state counts, and a trusted caller is not limited", async () => {
  const { crowd, join } = await world();
  const star = await join('star', { featured: true });
  expect(await star.request({ type: 'state', state: PAYLOAD })).toMatchObject({ type: 'ack' });
  expect(await star.request({ type: 'state', state: PAYLOAD })).toMatchObject(LIMITED);

  const host = await join('host', { featured: true, token: SECRETS.apiKey });
  for (const count of [1, 2]) {
    expect(await host.request({ type: 'send', data: PAYLOAD })).toMatchObject({ type: 'ack' });
    await until(() => expect(crowd[0].all('message')).toHaveLength(count));
  }
});

test('a write of an object counts once for each other avatar in range', async () => {
  const { crowd, join } = await world();
  const [builder, hermit] = await Promise.all([join('builder'), join('hermit', { x: 130 })]);
  const put = (who, id, x) => who.request({ type: 'object.put', id, x, y: 0, version: 0, state: PAYLOAD });
  for (const id of ['a', 'b', 'c']) expect(await put(hermit, id, 150)).toMatchObject({ type: 'ack' });
  const seen = [];
  builder.onUpdate = ({ objects }) => seen.push(...(objects?.set ?? []).map(({ id }) => id));
  await put(crowd[0], 'first', 0);
  await until(() => expect(seen).toContain('first'));

  expect(await put(builder, 'd', 0)).toMatchObject({ type: 'ack' });
  const refusal = await put(builder, 'e', 0);
  expect(refusal).toMatchObject(LIMITED);
  expect(Math.round(refusal.retryAfterMs / 1000 / (902 + 128))).toBe(4);
});
