import { lacksPrivateRedis } from '@kiwano/registry/testing';
import { SignJWT } from 'jose';
import { describe, expect, test } from 'vitest';
import { getsGrid, openCamera, seesExactly } from '../../../../../test/support/camera-client.ts';
import { band, Client, CODECS, devFleet, until } from '../../../../../test/support/client.ts';
import { PATIENTLY, ProcessFleet } from '../../../../../test/support/processes.ts';
import { API_KEY } from '../../../../../test/support/role-fleet.ts';

const strip = (minX, maxX) => ({ minX, minY: -100, maxX, maxY: 100 });
const within = (crowd, { minX, maxX }) => crowd.filter(({ position: { x } }) => x >= minX && x <= maxX);

describe.each(CODECS)('in %s', (codec) => {
  test('a camera sees its area across shards, follows moves, and is seen by nobody', async () => {
    const fleet = await devFleet({ apiKey: API_KEY, shards: 3, splitAt: 10 });
    const crowd = await band(fleet.proxies, 36);
    await until(async () => expect(await fleet.series('kiwano_shard_hosted')).not.toContain(0));
    const camera = await openCamera(fleet.proxies[0], codec, strip(10, 90));
    await seesExactly(camera, within(crowd, strip(10, 90)));

    crowd[0].move({ x: 50.5, y: 50, heading: 2 });
    crowd[0].send({ type: 'state', state: { hat: true } });
    crowd[10].move({ x: 200, y: 0 });
    crowd.splice(11, 1)[0].send({ type: 'leave' });
    await seesExactly(camera, within(crowd, strip(10, 90)));
    await camera.sees('c0', { heading: 2, state: { hat: true } });

    expect(await camera.request({ type: 'watch', area: strip(80, 300) })).toMatchObject({ type: 'ack' });
    await seesExactly(camera, within(crowd, strip(80, 300)));
    expect(camera.departed).not.toContain('c28');
    await until(async () => expect(await fleet.metric('kiwano_shard_hosted')).toBe(35));

    camera.socket.close();
    await until(async () => expect(await fleet.metric('kiwano_proxy_cameras')).toBe(0));
  });

  test('a camera needs its grant, has no avatar, and is limited', async () => {
    const jwtSecret = 'a secret that is long enough to sign with';
    const token = (grants) =>
      new SignJWT({ sub: 'eye', grants })
        .setProtectedHeader({ alg: 'HS256' })
        .setExpirationTime('1h')
        .sign(Buffer.from(jwtSecret));
    const fleet = await devFleet({ jwtSecret, proxies: 1, maxCameras: 1, messagesPerSecond: 1, messageBurst: 3 });
    const [url] = fleet.proxies;
    const area = strip(0, 10);
    for (const shown of [undefined, 'nonsense', await token(['gateway'])]) {
      const stranger = await Client.open(url, codec);
      stranger.send({ type: 'watch', area, token: shown });
      expect(await stranger.closed).toBe(4501);
    }
    const pass = await token(['spectator']);
    const player = await Client.join(url, codec, { token: pass });
    expect(await player.request({ type: 'watch', area, token: pass })).toMatchObject({ code: 'already_joined' });

    const camera = await openCamera(url, codec, area, pass);
    for (const message of [{ type: 'move', x: 1, y: 1 }, { type: 'send', data: 1 }, { type: 'leave' }])
      expect(await camera.request(message)).toMatchObject({ code: 'not_joined' });
    expect(await camera.request({ type: 'join', x: 0, y: 0 })).toMatchObject({ code: 'already_joined' });
    const replies = await Promise.all(Array.from({ length: 10 }, () => camera.request({ type: 'watch', area })));
    expect([replies[0].type, replies[9].code]).toEqual(['ack', 'rate_limited']);

    const second = await Client.open(url, codec);
    expect(await second.request({ type: 'watch', area, token: pass })).toMatchObject({ code: 'overloaded' });
    expect(await second.closed).toBe(4002);
  });

  test('past its limit a camera gets a sample, and is told when that begins and ends', async () => {
    const fleet = await devFleet({ apiKey: API_KEY, maxWatched: 10 });
    const crowd = await band(fleet.proxies, 30);
    const camera = await openCamera(fleet.proxies[0], codec, strip(0, 100));
    expect(camera.all('sample')).toEqual([{ type: 'sample', share: expect.any(Number), total: 30 }]);
    expect(camera.view.size).toBeGreaterThan(5);
    expect(camera.view.size).toBeLessThanOrEqual(10);
    expect(await fleet.metric('kiwano_proxy_sampled_cameras')).toBe(1);
    camera.send({ type: 'watch', area: strip(0, 14) });
    await seesExactly(camera, within(crowd, strip(0, 14)));
    await until(() => expect(camera.all('sample').at(-1)).toEqual({ type: 'sample', share: 1, total: 5 }));
  });

  test('an avatar gets the far crowd within its range, and a camera and a gateway all of it', async () => {
    const fleet = await devFleet({ apiKey: API_KEY, range: 30 });
    const [url] = fleet.proxies;
    const [me] = await Promise.all([5, 6, 15, 45].map((x) => Client.join(url, codec, { x, y: 5 })));
    const camera = await openCamera(url, codec, strip(0, 1));
    const gateway = await Client.open(url, codec);
    await gateway.request({ type: 'gateway', token: API_KEY });
    const area = { minX: 1, minY: 1, maxX: 49, maxY: 9 };
    for (const client of [me, camera, gateway])
      expect(await client.request({ type: 'density', area })).toMatchObject({ type: 'ack' });
    const whole = { area: { minX: 0, minY: 0, maxX: 50, maxY: 10 }, columns: 5, rows: 1, counts: [2, 1, 0, 0, 1] };
    await Promise.all([getsGrid(camera, whole), getsGrid(gateway, whole), getsGrid(me, { counts: [2, 1, 0, 0] })]);
    expect(await fleet.metric('kiwano_proxy_density_tiles')).toBe(1);

    me.send({ type: 'leave' });
    camera.send({ type: 'density', area: null });
    gateway.socket.close();
    await until(async () => expect(await fleet.metric('kiwano_proxy_density_tiles')).toBe(0));
    expect(await me.request({ type: 'density', area })).toMatchObject({ code: 'not_joined' });
  });

  test('on the sphere, a camera and a grid reach across 180 degrees', async () => {
    const fleet = await devFleet({ apiKey: API_KEY, geometry: 'sphere', densityCell: 100_000 });
    const [url] = fleet.proxies;
    for (const lng of [179.5, -179.5, -180, 0]) {
      const client = await Client.open(url, codec);
      await client.request({ type: 'join', id: `at ${lng}`, lat: 0.5, lng });
    }
    const area = { minLat: 0, minLng: 179, maxLat: 1, maxLng: -179 };
    const camera = await openCamera(url, codec, area);
    await until(() => expect([...camera.view.keys()].sort()).toEqual(['at -179.5', 'at -180', 'at 179.5']));
    expect(camera.view.get('at 179.5')).toMatchObject({ lat: 0.5, lng: 179.5 });
    camera.send({ type: 'density', area });
    const cell = 90 / 64;
    await getsGrid(camera, {
      area: { minLat: 0, minLng: 180 - cell, maxLat: cell, maxLng: cell - 180 },
      counts: [1, 2],
    });
    camera.send({ type: 'watch', area: { ...area, maxLng: 180 } });
    await until(() => expect([...camera.view.keys()].sort()).toEqual(['at -180', 'at 179.5']));
  });
});

test.skipIf(lacksPrivateRedis())(
  'cameras outlive a killed shard, and a draining proxy sends them elsewhere',
  async () => {
    const fleet = await ProcessFleet.start({ shard: 3 }, { KIWANO_SPLIT_AT: '10' });
    const [proxy] = fleet.running('proxy');
    const url = `ws://${proxy.address}`;
    const crowd = await band([url], 36);
    const cameras = await Promise.all(CODECS.map((codec) => openCamera(url, codec, strip(0, 200))));
    await expect.poll(() => fleet.hosted(), PATIENTLY).not.toContain(0);
    for (const camera of cameras) await seesExactly(camera, crowd);

    await fleet.running('shard')[0].stop('SIGKILL');
    for (const client of crowd) client.move({ x: client.position.x + 1, y: client.position.y });
    for (const camera of cameras) {
      await seesExactly(camera, crowd);
      expect([camera.departed, camera.resets]).toEqual([[], 1]);
    }
    await proxy.stop('SIGTERM');
    expect(await Promise.all(cameras.map(({ closed }) => closed))).toEqual([4001, 4001]);
  },
  120_000,
);
